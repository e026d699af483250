import { expect, test } from "vitest";
import { outline } from "./transcript";

const step = (seq: number, second: number, spanId: string | null, parentSpanId: string | null = null) => ({
  seq,
  startedAt: new Date(second * 1000).toISOString(),
  spanId,
  parentSpanId,
});
const shape = (...steps: ReturnType<typeof step>[]) =>
  outline(steps).map(({ step, depth }) => `${"-".repeat(depth)}${step.seq}`);

test("spans stand under their parents by when they began, whenever they came", () => {
  const steps = [step(1, 5, "c", "a"), step(2, 3, "d", "b"), step(3, 2, "b", "a"), step(4, 1, "a")];
  expect(shape(...steps, step(5, 9, "e", "not here yet"))).toEqual(["4", "-3", "--2", "-1", "5"]);
});

test("steps that are no spans keep their order", () => {
  expect(shape(step(1, 9, null), step(2, 1, null))).toEqual(["1", "2"]);
});

test("parents that form a loop lose no step", () => {
  expect(shape(step(1, 1, "a", "b"), step(2, 2, "b", "a"))).toHaveLength(2);
});
