import { expect, test } from "vitest";
import { linePath, roundCeiling, shares } from "./scale";

test("an axis ends on a round number at or above its largest value", () => {
  expect([0, 1, 3, 41, 100, 0.15].map(roundCeiling)).toEqual([1, 1, 4, 60, 100, 0.2]);
});

test("shares follow one another, and nothing has no share", () => {
  expect(shares([1, 3])).toEqual([
    { start: 0, size: 0.25 },
    { start: 0.25, size: 0.75 },
  ]);
  expect(shares([0])).toEqual([{ start: 0, size: 0 }]);
});

test("a line breaks at an unknown value and does not fall to zero", () => {
  expect(linePath([1, null, 2, 0], Number, Number)).toBe("M0.00 1.00h0M2.00 2.00h0L3.00 0.00");
});
