import { remembered } from "~/lib/storage";

/** Each in its own words, so that whoever reads it can find it. */
export const LANGUAGES = { "en-US": "English", es: "Español", "fr-CA": "Français (Canada)" };
export type Locale = keyof typeof LANGUAGES;
export const LOCALES = Object.keys(LANGUAGES) as Locale[];

const languageOf = (tag: string) => tag.split("-")[0];

function isWellFormed(tag: string) {
  try {
    return Intl.getCanonicalLocales(tag).length > 0;
  } catch {
    return false;
  }
}

/** Picks the catalogue, and keeps the reader's own region for dates and numbers (en-GB reads en-US). */
export function negotiate(
  preferred: readonly string[],
  chosen?: Locale,
): { locale: Locale; formatLocale: string } {
  const tags = preferred.filter(isWellFormed);
  if (chosen)
    return {
      locale: chosen,
      formatLocale: tags.find((tag) => languageOf(tag) === languageOf(chosen)) ?? chosen,
    };
  for (const tag of tags) {
    const locale = LOCALES.find((candidate) => languageOf(candidate) === languageOf(tag));
    if (locale) return { locale, formatLocale: tag };
  }
  return { locale: "en-US", formatLocale: "en-US" };
}

const choice = remembered("language");

/** Undefined where the language follows the browser. */
export const chosenLocale = LOCALES.find((candidate) => candidate === choice.get());

export const { locale, formatLocale } = negotiate(globalThis.navigator?.languages ?? [], chosenLocale);

/** Messages are read once, as their modules load, so the page starts again. */
export function chooseLocale(chosen: Locale | null) {
  choice.set(chosen);
  location.reload();
}
