import { expect, test } from "vitest";
import { rank } from "./ranking";

const entries = [
  { label: "Unreported" },
  { label: "Weekly report" },
  { label: "Reports" },
  { label: "Émile", note: "Agent" },
];
const labels = (typed: string) => rank(entries, typed).map(({ label }) => label);

test("a label that begins as typed comes before a later word, and that before the middle of one", () => {
  expect(labels("REP")).toEqual(["Reports", "Weekly report", "Unreported"]);
});

test("words match in any order, in the note too, and without accents", () => {
  expect(labels("agent emi")).toEqual(["Émile"]);
});

test("nothing typed keeps everything in its order", () => {
  expect(rank(entries, "")).toEqual(entries);
});
