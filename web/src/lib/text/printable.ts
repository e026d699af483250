// biome-ignore-all lint/suspicious/noControlCharactersInRegex: finding them is this file's job

const COLOURS_AND_CURSOR_MOVES = /(?:\x1b\[|\x9b)[0-?]*[ -/]*[@-~]/g;
const TITLES_AND_LINKS = /\x1b\][^\x07\x1b\n]*(?:\x07|\x1b\\)/g;
const OTHER_ESCAPES = /\x1b[ -/]*[0-~]/g;
// Direction overrides are among them, as they can make text read as something else.
const CONTROLS = /[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]/g;

/** An agent's text without terminal codes and control characters. */
export function printable(text: string) {
  return text
    .replace(COLOURS_AND_CURSOR_MOVES, "")
    .replace(TITLES_AND_LINKS, "")
    .replace(OTHER_ESCAPES, "")
    .replace(/\r\n?/g, "\n")
    .replace(CONTROLS, "");
}
