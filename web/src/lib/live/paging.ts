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

/**
 * Reads from the top, past whatever has arrived, until the list reaches as far down as the rows to keep did.
 * It asks for those again after the first page, as the reader may have scrolled meanwhile.
 */
export async function readAgain<Item extends Node>(read: ReadPage<Item>, toKeep: () => readonly Item[]) {
  let list = await read(Math.min(Math.max(toKeep().length, PAGE_SIZE), MAX_PAGE_SIZE), null);
  const kept = new Set(toKeep().map(({ id }) => id));

  function missing() {
    const firstKept = list.nodes.findIndex(({ id }) => kept.has(id));
    const arrivals = Math.min(firstKept === -1 ? list.nodes.length : firstKept, MAX_ARRIVALS);
    return arrivals + kept.size - list.nodes.length;
  }

  while (list.pageInfo.hasNextPage && missing() > 0) list = await readMore(read, list, missing());
  return list;
}
