import { expect, test } from "vitest";
import { splitMarkdown } from "./splitMarkdown";

const textsOf = (source: string, length: number) =>
  [...splitMarkdown(source, length)].map(({ text }) => text);

test("an ordinary report is one piece", () => {
  const text = "# Title\n\nSome *text*.";
  expect([...splitMarkdown(text)]).toEqual([{ text, plain: false }]);
});

test("a long report is cut between blocks and loses nothing", () => {
  const source = "first line\nsecond line\n\n".repeat(50);
  const texts = textsOf(source, 100);
  expect(texts.length).toBeGreaterThan(5);
  expect(texts.every((text) => text.startsWith("first"))).toBe(true);
  expect(texts.join("")).toBe(source);
});

test("many short lines are cut too", () => {
  expect([...splitMarkdown("- a\n".repeat(3000))].length).toBeGreaterThan(4);
});

test("a long code block stays code in every piece", () => {
  const texts = textsOf(`~~~\n${"# not a heading\n\n".repeat(50)}~~~\n`, 100);
  expect(texts.length).toBeGreaterThan(2);
  expect(texts.every((text) => text.startsWith("~~~\n"))).toBe(true);
});

test("a long table repeats its header", () => {
  const header = "| a | b |\n|---|---|\n";
  const texts = textsOf(header + "| 1 | 2 |\n".repeat(50), 100);
  expect(texts.length).toBeGreaterThan(2);
  expect(texts.every((text) => text.startsWith(`${header}| 1`))).toBe(true);
});

test.each([
  ["one endless line", "x".repeat(100_000)],
  ["a vast table", `${"|a".repeat(500)}\n${"|-".repeat(500)}\n${"x\n".repeat(500)}`],
  ["deep nesting", "> ".repeat(5000)],
  ["a thicket of marks", "*a [".repeat(3000)],
])("%s is not parsed", (_, source) => {
  const pieces = [...splitMarkdown(source)];
  expect(pieces.every(({ plain }) => plain)).toBe(true);
  expect(pieces.map(({ text }) => text).join("")).toBe(source);
});
