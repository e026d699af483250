import { catalogue } from "./catalogue";

/** Translations by the server's English, in which "{}" stands for a value. */
const sentences = Object.entries<string>(catalogue("server", {}));

const patternOf = (english: string) =>
  new RegExp(`^${english.replace(/[$()*+.?[\\\]^|]/g, "\\$&").replaceAll("{}", "(.+?)")}$`);

/** A sentence of the server's in the reader's language, where it has a translation. */
export function translated(sentence: string) {
  for (const [english, translation] of sentences) {
    const values = patternOf(english).exec(sentence)?.slice(1);
    if (values) return translation.replaceAll("{}", () => values.shift() ?? "");
  }
}
