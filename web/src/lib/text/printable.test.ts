import { expect, test } from "vitest";
import { printable } from "./printable";

test.each([
  ["colours", "\x1b[1;31mfailed\x1b(B\x1b[0m", "failed"],
  ["terminal links", "\x1b]8;;https://example.com\x07docs\x1b]8;;\x1b\\", "docs"],
  ["control characters", "a\x00b\x07c\x7f", "abc"],
  ["direction overrides", "report\u202egnp.exe", "reportgnp.exe"],
  ["carriage returns", "10%\r100%\r\ndone", "10%\n100%\ndone"],
])("%s are made harmless", (_, text, expected) => {
  expect(printable(text)).toBe(expected);
});

test("other text is kept", () => {
  const text = "naïve\t日本語 👩‍💻\n[0m] שלום";
  expect(printable(text)).toBe(text);
});
