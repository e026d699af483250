import { formatCost, formatNumber } from "./format";
import { locale } from "./locale";
import { plural } from "./plural";

const tools = { plural, formatCost, n: formatNumber };
export type Tools = typeof tools;

// English stands beside each feature. Another language is one chunk, which only its readers fetch.
const TRANSLATIONS = { es: () => import("~/locales/es"), "fr-CA": () => import("~/locales/fr-CA") };

const translation: Record<string, object> =
  locale === "en-US" ? {} : (await TRANSLATIONS[locale]()).default(tools);

/** A feature's messages in the reader's language. */
export function catalogue<Messages>(name: string, english: Messages): Messages {
  return (translation[name] as Messages | undefined) ?? english;
}
