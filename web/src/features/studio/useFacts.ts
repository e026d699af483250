import type { TadaDocumentNode } from "gql.tada";
import { useRef } from "react";
import { type AnyVariables, createRequest } from "urql";
import { query } from "~/lib/graphql";
import { useLive } from "~/lib/live";
import type { Subject } from "~/lib/live/changes";

export const FACT_SUBJECTS = ["ITEMS", "HEALTH", "AGENTS", "RUNS", "REPORTS", "ISSUES"] as const;

export const WITH_GRADES = [...FACT_SUBJECTS, "CHECKS"] as const;
export const JUDGE_SUBJECTS = ["ITEMS", "CHECKS", "MODELS"] as const;

const LONGEST_REST_MS = 2000;

/** A live query of facts. They change with every run, so after each read it rests for twice as long as that took. */
export function useFacts<Data, Variables extends AnyVariables>(
  document: TadaDocumentNode<Data, Variables>,
  variables: NoInfer<Variables>,
  subjects: readonly Subject[] = FACT_SUBJECTS,
) {
  const rested = useRef<Promise<unknown>>(null);
  return useLive<Data>(`facts ${createRequest(document, variables).key}`, subjects, async () => {
    await rested.current;
    const start = performance.now();
    const data = await query(document, variables);
    const rest = Math.min(LONGEST_REST_MS, 2 * (performance.now() - start));
    rested.current = new Promise((resolve) => setTimeout(resolve, rest));
    return data;
  });
}
