import { formatLocale, type Locale, locale } from "./locale";

type Catalogues<Messages> = { "en-US": Messages } & Record<Exclude<Locale, "en-US">, NoInfer<Messages>>;

/** A feature's messages in the reader's language. en-US sets the shape that the others must have. */
export function catalogue<Messages>(catalogues: Catalogues<Messages>): Messages {
  return catalogues[locale];
}

const pluralRules = new Intl.PluralRules(locale);
const numbers = new Intl.NumberFormat(formatLocale);

/** A message that depends on a count, which stands where "#" does. */
export function plural(forms: Partial<Record<Intl.LDMLPluralRule, string>> & { other: string }) {
  return (count: number) =>
    (forms[pluralRules.select(count)] ?? forms.other).replace("#", numbers.format(count));
}
