import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test, vi } from "vitest";

type Message = string | ((...values: unknown[]) => string);
const CATALOGUES = import.meta.glob<{ t: object }>("../**/messages.ts");
const BACKEND = join(import.meta.dirname, "../../../backend/nightdesk");

function flatten(messages: object, prefix: string): [string, Message][] {
  return Object.entries(messages).flatMap(([key, value]) =>
    typeof value === "object" ? flatten(value, `${prefix}.${key}`) : [[`${prefix}.${key}`, value]],
  );
}

/** The app's messages as a browser in this language gets them. */
async function load(language: string) {
  vi.resetModules();
  vi.stubGlobal("navigator", { languages: [language] });
  const i18n = await import("../lib/i18n");
  const entries = [];
  for (const [path, read] of Object.entries(CATALOGUES)) entries.push(...flatten((await read()).t, path));
  const server = i18n.catalogue<Record<string, string>>("server", {});
  return { ...i18n, server, messages: new Map(entries) };
}

/** Calls a message with values that fit it, and that can be told apart in what it says. */
function say(message: Message, count: number) {
  if (typeof message === "string") return message;
  const numbers = [count, 72, 73, 74, 75];
  for (const first of [count, String(count), [count]]) {
    try {
      return message(first, ...numbers.slice(1));
    } catch {}
  }
  throw new Error(`No values fit ${message}`);
}

const valuesIn = (text: string) => [...new Set(text.match(/7[1-5]|`.*?`/g))].sort();
const english = await load("en-US");

describe.each(["es", "fr-CA"])("%s", async (language) => {
  const { messages, server, translated } = await load(language);
  const pairs = [...english.messages].map(([key, source]) => ({ key, source, own: messages.get(key) ?? "" }));
  const keysWhere = (isFaulty: (pair: (typeof pairs)[number]) => boolean) =>
    pairs.filter(isFaulty).map(({ key }) => key);

  test("has every key, and no other", () => {
    expect([...messages.keys()].sort()).toEqual([...english.messages.keys()].sort());
  });

  test("leaves no message empty, and no phrase in English", () => {
    const isCopied = (text: string, own: string) => text === own && /\p{Ll}{2} \p{Ll}{3}/u.test(text);
    expect(keysWhere(({ source, own }) => !own || isCopied(say(source, 71), say(own, 71)))).toEqual([]);
  });

  test("shows every value that the English shows", () => {
    const shown = (message: Message) => valuesIn(say(message, 71)).join();
    expect(keysWhere(({ source, own }) => shown(source) !== shown(own))).toEqual([]);
  });

  test("has a singular wherever the English has one", () => {
    const inflects = (message: Message) =>
      say(message, 1).replaceAll("1", "2") !== say(message, 2).replaceAll("1", "2");
    // "Cas" is its own plural.
    const invariable = (key: string) => language === "fr-CA" && key.endsWith(".caseCount");
    expect(
      keysWhere(({ key, source, own }) => inflects(source) && !inflects(own) && !invariable(key)),
    ).toEqual([]);
  });

  test("translates the server's sentences with their values, and leaves the rest", () => {
    const count = (text: string) => text.split("{}").length;
    expect(Object.entries(server).filter(([source, own]) => count(source) !== count(own))).toEqual([]);
    expect(translated("the agent Owl ($&) already answers to `owl` here")).toMatch(/ Owl \(\$&\) .*owl/);
    expect(translated("something that nobody translated")).toBeUndefined();
  });
});

test("both translations have the same sentences of the server, which still says them", async () => {
  const sentences = Object.keys((await load("es")).server);
  expect(Object.keys((await load("fr-CA")).server)).toEqual(sentences);
  const source = readdirSync(BACKEND, { recursive: true, encoding: "utf8" })
    .filter((path) => path.endsWith(".py"))
    .map((path) => readFileSync(join(BACKEND, path), "utf8"))
    .join();
  const isSaid = (sentence: string) =>
    sentence.split("{}").every((part) => source.includes(part.replace(/^the /, "")));
  expect(sentences.filter((sentence) => !isSaid(sentence))).toEqual([]);
});

test("French keeps its spaces and apostrophes", async () => {
  const { messages, server } = await load("fr-CA");
  const texts = [...messages.values(), ...Object.values(server)].map((message) => say(message, 71));
  expect(texts.filter((text) => /[^\u00a0]:( |$)|\s[?!;]|«[^\u00a0]|[^\u00a0]»|'/.test(text))).toEqual([]);
});

test.each([
  ["en-US", "1,234.5|$0.50|50%|2m 5s|1.5 MB|3h ago|Jun 1, 2030|A, B, C|0 runs"],
  ["es", "1234,5|0,50 US$|50 %|2 min 5 s|1,5 MB|hace 3 h|1 jun 2030|A, B y C|0 runs"],
  ["fr-CA", "1 234,5|0,50 $ US|50 %|2 min 5 s|1,5 Mo|il y a 3 h|1 juin 2030|A, B, C|0 run"],
])("%s has its own formats and plurals", async (language, expected) => {
  const i18n = await load(language);
  const shown = [
    i18n.formatNumber(1234.5),
    i18n.formatCost(0.5),
    i18n.formatPercent(0.5),
    i18n.formatDuration(125_000),
    i18n.formatBytes(1.5 * 2 ** 20),
    i18n.formatRelative("2030-06-01T09:00:00", Date.parse("2030-06-01T12:00:00")),
    i18n.formatDate("2030-06-01T12:00:00"),
    i18n.formatList(["A", "B", "C"]),
    i18n.plural({ one: "# run", other: "# runs" })(0),
  ];
  expect(shown.join("|").replace(/\s/g, " ")).toBe(expected);
});
