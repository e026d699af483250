export type DiffLine = {
  sign: "+" | "-" | " " | "@" | "\\";
  text: string;
  /** In the old text for a removed line, else in the new. */
  number?: number;
  /** The stretch that differs from the line that it replaces, or is replaced by. */
  changed?: [start: number, end: number];
};

/** The lines of a unified diff of one file. */
export function readDiff(diff: string): DiffLine[] {
  const lines: DiffLine[] = [];
  let [old, next] = [0, 0];
  for (const line of diff.split("\n").slice(2, -1)) {
    const [sign, text] = [line[0] as DiffLine["sign"], line.slice(1)];
    if (sign === "@") [old = 0, next = 0] = (/-(\d+),\d+ \+(\d+)/.exec(line) ?? []).slice(1).map(Number);
    const number = sign === "-" ? old++ : sign === "+" || sign === " " ? next++ : undefined;
    if (sign === " ") old++;
    if (sign !== "@" || lines.length) lines.push({ sign, text, number });
  }
  for (const run of lines
    .map(({ sign }) => sign)
    .join("")
    .matchAll(/(-+)(\+*)/g)) {
    const [, { length: removed } = "", { length: added } = ""] = run;
    for (let at = run.index; at < run.index + Math.min(removed, added); at++) {
      markChange(lines[at] as DiffLine, lines[at + removed] as DiffLine);
    }
  }
  return lines;
}

function markChange(old: DiffLine, next: DiffLine) {
  const [from = [], to = []] = [old, next].map(({ text }) => text.match(/\s+|[\p{L}\p{N}\p{M}]+|./gsu) ?? []);
  const shortest = Math.min(from.length, to.length);
  let [lead, trail] = [0, 0];
  while (lead < shortest && from[lead] === to[lead]) lead++;
  while (lead + trail < shortest && from.at(-1 - trail) === to.at(-1 - trail)) trail++;
  const start = from.slice(0, lead).join("").length;
  const end = from.slice(from.length - trail).join("").length;
  // Lines with little in common are simply different lines.
  if (3 * (start + end) < Math.min(old.text.length, next.text.length)) return;
  for (const line of [old, next]) line.changed = [start, line.text.length - end];
}

/** Whoever approves a diff must see all of it, so characters that draw nothing are spelt out. */
export const revealed = (text: string) =>
  text.replace(
    /(?!\t)[\p{Cc}\p{Zl}\p{Zp}\p{Default_Ignorable_Code_Point}]/gu,
    (character) => `‹U+${character.codePointAt(0)?.toString(16).toUpperCase().padStart(4, "0")}›`,
  );
