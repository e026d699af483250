/** A part of a document that can be rendered alone. A plain one is shown as it is, without parsing. */
export type Piece = { text: string; plain: boolean };

const PIECE_LENGTH = 16_000;
const PIECE_LINES = 400;
const FENCE = /^ {0,3}(`{3,}(?!.*`)|~{3,})/;
const TABLE_RULE = /^(?=.*\|)(?=.*-)[\s|:-]+$/;
const DEEP_NESTING = /^(?:[ \t]*(?:>|[-+*][ \t]|\d+[.)][ \t])){24}/m;
const MAX_MARKS_IN_A_PARAGRAPH = 1500;
const MAX_CELLS_IN_A_TABLE = 8000;

/** Short rows are padded to the header's width, so a little text can make a vast table. */
function cellsIn(block: string) {
  const lines = block.split("\n");
  return lines.length * Math.max(...lines.map((line) => line.split("|").length));
}

/** The parser's time grows with the square of nesting, and of the inline marks in one paragraph. */
function isCostly(text: string) {
  const paragraphs = text.split(/\n(?=\n|\s{0,8}(?:\||[-*] |\d+\. ))/);
  const marksIn = (paragraph: string) => paragraph.match(/[*~[\]]|\b_|_\b/g)?.length ?? 0;
  return (
    DEEP_NESTING.test(text) ||
    text.split("\n\n").some((block) => cellsIn(block) > MAX_CELLS_IN_A_TABLE) ||
    paragraphs.some((part) => marksIn(part) > MAX_MARKS_IN_A_PARAGRAPH)
  );
}

/**
 * Cuts Markdown into pieces that each parse quickly. It cuts between blocks where it can;
 * inside a long code block or table, the next piece starts with the fence or the header again.
 */
export function* splitMarkdown(source: string, length = PIECE_LENGTH): Generator<Piece> {
  let text = "";
  let lines = 0;
  let previous = "";
  let fence = "";
  let tableHeader = "";

  function* cut() {
    if (text.trim()) yield { text, plain: isCostly(text) };
    text = fence ? `${fence}\n` : tableHeader;
    lines = 0;
  }

  for (const [line] of source.matchAll(/[^\n]*\n|[^\n]+/g)) {
    if (line.length > length) {
      yield* cut();
      for (let at = 0; at < line.length; at += length)
        yield { text: line.slice(at, at + length), plain: true };
      continue;
    }
    const startsBlock = !fence && previous.trim() === "" && /^\S/.test(line);
    const fullness = Math.max(text.length / length, lines / PIECE_LINES);
    if (fullness >= (startsBlock ? 1 : 1.5)) yield* cut();
    text += line;
    lines += 1;

    const marks = FENCE.exec(line)?.[1];
    if (fence) fence = marks?.startsWith(fence) && line.trim() === marks ? "" : fence;
    else if (marks) fence = marks;
    if (fence || line.trim() === "") tableHeader = "";
    else if (!tableHeader && TABLE_RULE.test(line)) tableHeader = previous + line;
    previous = line;
  }
  yield* cut();
}
