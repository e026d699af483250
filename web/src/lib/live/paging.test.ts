import { expect, test } from "vitest";
import { type Node, PAGE_SIZE, type ReadPage, readAgain, readMore } from "./paging";

/** Rows numbered from `newest` down to `oldest`. */
const rows = (newest: number, oldest = 1) =>
  Array.from({ length: newest - oldest + 1 }, (_, index) => ({ id: String(newest - index) }));

function pagesOf(all: Node[]): ReadPage<Node> {
  return async (first, after) => {
    expect(first).toBeLessThanOrEqual(100);
    const rest = all.filter(({ id }) => after === null || Number(id) < Number(after));
    const nodes = rest.slice(0, first);
    return {
      nodes,
      pageInfo: { hasNextPage: rest.length > first, endCursor: nodes.at(-1)?.id.toString() ?? null },
    };
  };
}

test("a list starts with one page and grows by one", async () => {
  const read = pagesOf(rows(400));
  const list = await readAgain(read, () => []);
  expect(list.nodes).toHaveLength(PAGE_SIZE);
  expect((await readMore(read, list)).nodes).toEqual(rows(400, 301));
});

test.each([0, 3, 320])("%i arrivals push no row off the end, and add none to it", async (arrivals) => {
  const list = await readAgain(pagesOf(rows(400 + arrivals)), () => rows(400, 151));
  expect(list.nodes).toEqual(rows(400 + arrivals, 151));
});

test("rows that left the list are gone", async () => {
  const remaining = rows(60).filter(({ id }) => id !== "60" && id !== "7");
  expect((await readAgain(pagesOf(remaining), () => rows(60))).nodes).toEqual(remaining);
});

test("a list whose rows have all left is not read to its end", async () => {
  const list = await readAgain(pagesOf(rows(5000)), () => rows(6000, 5951));
  expect(list.nodes.length).toBeLessThan(1000);
});
