/** Adding a locale here makes the compiler ask for it in every catalogue. */
export const LOCALES = ["en-US"] as const;
export type Locale = (typeof LOCALES)[number];

const languageOf = (tag: string) => tag.split("-")[0];

function isWellFormed(tag: string) {
  try {
    return Intl.getCanonicalLocales(tag).length > 0;
  } catch {
    return false;
  }
}

/** Picks the catalogue, and keeps the reader's own region for dates and numbers (en-GB reads en-US). */
export function negotiate(preferred: readonly string[]): { locale: Locale; formatLocale: string } {
  for (const tag of preferred.filter(isWellFormed)) {
    const locale = LOCALES.find((candidate) => languageOf(candidate) === languageOf(tag));
    if (locale) return { locale, formatLocale: tag };
  }
  return { locale: "en-US", formatLocale: "en-US" };
}

export const { locale, formatLocale } = negotiate(globalThis.navigator?.languages ?? []);
