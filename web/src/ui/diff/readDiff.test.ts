import { expect, test } from "vitest";
import { readDiff, revealed } from "./readDiff";

test("lines are numbered, and a replaced line shows the words that differ", () => {
  const diff =
    "--- a/x\n+++ b/x\n@@ -4,2 +4,3 @@\n one\n-Look around now\n+Look twice now\n+--- x\n@@ -9,1 +10,0 @@\n-end\n";
  const lines = readDiff(diff);
  expect(lines.map(({ sign, number }) => `${sign}${number ?? ""}`)).toEqual([
    " 4",
    "-5",
    "+5",
    "+6",
    "@",
    "-9",
  ]);
  expect(lines.map(({ text, changed }) => changed && text.slice(...changed)).filter(Boolean)).toEqual([
    "around",
    "twice",
  ]);
});

test("characters that draw nothing are spelt out", () => {
  expect(revealed("a\u202e\tb\u{e0041}\x1b")).toBe("a‹U+202E›\tb‹U+E0041›‹U+001B›");
});
