import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { createReader, type Reading } from "./reader";

beforeEach(() => vi.useFakeTimers());
afterEach(() => vi.useRealTimers());

function setUp() {
  const server = { version: 1, down: false };
  const shown: Reading<number>[] = [];
  async function read() {
    const { version, down } = server;
    await new Promise((resolve) => setTimeout(resolve, 10));
    if (down) throw new Error("down");
    return version;
  }
  return { server, shown, reader: createReader(read, undefined, (reading) => shown.push(reading)) };
}

test("changes during a read cause exactly one more, which sees them all", async () => {
  const { server, shown, reader } = setUp();
  void reader.reread();
  await vi.advanceTimersByTimeAsync(1);
  for (server.version of [2, 3, 4]) void reader.reread();
  await vi.runAllTimersAsync();
  expect(shown).toEqual([{ data: 1 }, { data: 4 }]);
});

test("a failed read keeps what is shown, and is tried again", async () => {
  const { server, shown, reader } = setUp();
  void reader.reread();
  await vi.runAllTimersAsync();
  server.down = true;
  void reader.reread();
  await vi.advanceTimersByTimeAsync(10);
  Object.assign(server, { version: 2, down: false });
  await vi.runAllTimersAsync();
  expect(shown).toEqual([{ data: 1 }, { data: 1, error: new Error("down") }, { data: 2 }]);
});

test("an answer that comes after the view has gone is dropped", async () => {
  const { shown, reader } = setUp();
  void reader.reread();
  await vi.advanceTimersByTimeAsync(1);
  reader.stop();
  await vi.runAllTimersAsync();
  expect(shown).toEqual([]);
});
