import { formatLocale, locale } from "./locale";

const pluralRules = new Intl.PluralRules(locale);
const numbers = new Intl.NumberFormat(formatLocale);

/** A message that depends on a count, which stands where "#" does. */
export function plural(forms: Partial<Record<Intl.LDMLPluralRule, string>> & { other: string }) {
  return (count: number) =>
    (forms[pluralRules.select(count)] ?? forms.other).replace("#", numbers.format(count));
}
