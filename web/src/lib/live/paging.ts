export type Node = { id: string | number };

export type Connection<Item extends Node> = {
  nodes: Item[];
  pageInfo: { hasNextPage: boolean; endCursor: string | null };
  totalCount?: number;
};

export type ReadPage<Item extends Node> = (first: number, after: string | null) => Promise<Connection<Item>>;

export const PAGE_SIZE = 50;
const MAX_PAGE_SIZE = 100;
const MAX_ARRIVALS = 500;

export async function readMore<Item extends Node>(
  read: ReadPage<Item>,
  list: Connection<Item>,
  count = PAGE_SIZE,
) {
  if (!list.pageInfo.hasNextPage) return list;
  const page = await read(Math.min(count, MAX_PAGE_SIZE), list.pageInfo.endCursor);
  return { ...page, nodes: [...list.nodes, ...page.nodes] };
}

/** Reads from the top, past whatever has arrived, until the list reaches as far down as `shown` did. */
export async function readAgain<Item extends Node>(read: ReadPage<Item>, shown: readonly Item[]) {
  const known = new Set(shown.map(({ id }) => id));

  function missingFrom({ nodes }: Connection<Item>) {
    const firstKnown = nodes.findIndex(({ id }) => known.has(id));
    const arrivals = Math.min(firstKnown === -1 ? nodes.length : firstKnown, MAX_ARRIVALS);
    return shown.length ? arrivals + shown.length - nodes.length : 0;
  }

  let list = await read(Math.min(Math.max(shown.length, PAGE_SIZE), MAX_PAGE_SIZE), null);
  while (list.pageInfo.hasNextPage && missingFrom(list) > 0)
    list = await readMore(read, list, missingFrom(list));
  return list;
}
