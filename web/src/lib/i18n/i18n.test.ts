import { expect, test, vi } from "vitest";
import { formatCost, formatDuration, formatNumber, formatRelative, plural } from ".";
import { negotiate } from "./locale";

vi.hoisted(() => vi.stubGlobal("navigator", { languages: ["en-US"] }));

test("a reader keeps their region for formats, where their language has a catalogue", () => {
  expect(negotiate(["ja", "en-GB"])).toEqual({ locale: "en-US", formatLocale: "en-GB" });
  expect(negotiate(["ja", "en-US@posix"])).toEqual({ locale: "en-US", formatLocale: "en-US" });
});

test("a chosen language outranks the browser's, whose region it keeps", () => {
  expect(negotiate(["fr-FR", "es-MX"])).toEqual({ locale: "fr-CA", formatLocale: "fr-FR" });
  expect(negotiate(["fr-FR", "es-MX"], "es")).toEqual({ locale: "es", formatLocale: "es-MX" });
  expect(negotiate(["es-MX"], "fr-CA")).toEqual({ locale: "fr-CA", formatLocale: "fr-CA" });
});

test("plurals pick their form and format their count", () => {
  const runs = plural({ one: "# run", other: "# runs" });
  expect([0, 1, 1200].map(runs)).toEqual(["0 runs", "1 run", "1,200 runs"]);
});

test("small amounts never round to zero", () => {
  expect([0.00042, 0.5, 12].map(formatCost)).toEqual(["$0.00042", "$0.50", "$12.00"]);
  expect([0.0004, 1234.567].map(formatNumber)).toEqual(["0.0004", "1,234.57"]);
});

test("durations use their two largest units", () => {
  const durations = [340, 2400, 59_800, 125_000, 7_500_000];
  expect(durations.map(formatDuration)).toEqual(["340ms", "2.4s", "1m 0s", "2m 5s", "2h 5m"]);
});

test("recent times are relative, and older ones are dates", () => {
  const now = Date.parse("2030-06-20T12:00:00");
  const times = ["2030-06-20T11:59:40", "2030-06-20T09:00:00", "2030-06-01T12:00:00"];
  expect(times.map((time) => formatRelative(time, now))).toEqual(["now", "3h ago", "Jun 1"]);
});
