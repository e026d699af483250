import type { TadaDocumentNode } from "gql.tada";
import { createRequest } from "urql";
import { query } from "~/lib/graphql";
import type { Subject } from "./changes";
import { type Connection, type Node, type ReadPage, readAgain, readMore } from "./paging";
import { type Live, useLive } from "./useLive";

type PageVariables = { first?: number | null; after?: string | null };

export type LiveList<Item extends Node> = Live<Connection<Item>> & { loadMore: () => void };

const NOTHING = { nodes: [], pageInfo: { hasNextPage: false, endCursor: null }, totalCount: 0 };

/** A keyset-paged list that stays current. Its query takes `$first` and `$after`; `select` finds the connection. */
export function useLiveList<Data, Variables extends PageVariables, Item extends Node>(
  document: TadaDocumentNode<Data, Variables>,
  variables: NoInfer<Omit<Variables, keyof PageVariables>>,
  subjects: readonly Subject[],
  select: (data: Data) => Connection<Item> | null | undefined,
): LiveList<Item> {
  const key = `list ${createRequest(document, variables as Variables).key}`;
  const read: ReadPage<Item> = async (first, after) =>
    select(await query(document, { ...variables, first, after } as Variables)) ?? NOTHING;

  // At the top of the page only the first rows are being read, so a tab left open all night does not grow.
  const { update, ...live } = useLive<Connection<Item>>(key, subjects, (shown) =>
    readAgain(read, () => (scrollY > 0 && shown ? shown.nodes : [])),
  );
  return { ...live, loadMore: () => update((shown) => readMore(read, shown)) };
}
