import type { TadaDocumentNode } from "gql.tada";
import { type AnyVariables, createRequest } from "urql";
import { query } from "~/lib/graphql";
import type { Subject } from "./changes";
import { useLive } from "./useLive";

/** A query that is read again whenever one of `subjects` changes. */
export function useLiveQuery<Data, Variables extends AnyVariables>(
  document: TadaDocumentNode<Data, Variables>,
  variables: NoInfer<Variables>,
  subjects: readonly Subject[],
) {
  return useLive<Data>(`query ${createRequest(document, variables).key}`, subjects, () =>
    query(document, variables),
  );
}
