import { expect, test, vi } from "vitest";
import { describeMetric } from "./describeMetric";

vi.hoisted(() => vi.stubGlobal("navigator", { languages: ["en-US"] }));

test.each([
  ["pages_checked", 1200, { label: "Pages checked", text: "1,200" }],
  ["errors", 0, { label: "Errors", text: "0" }],
  ["cost_usd", 0.002, { label: "Cost", text: "$0.002" }],
  ["cost_usd", null, { label: "Cost" }],
  ["latency_ms", 340, { label: "Latency", text: "340ms" }],
  ["drift_ms", -20, { label: "Drift ms", text: "-20" }],
  ["regions", ["eu", "us"], { label: "Regions", text: '["eu","us"]' }],
])("%s of %j is put in words", (name, value, expected) => {
  expect(describeMetric(name, value)).toEqual(expected);
});
