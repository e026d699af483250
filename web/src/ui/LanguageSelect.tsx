import { chooseLocale, chosenLocale, LANGUAGES } from "~/lib/i18n/locale";
import { t } from "./messages";
import { Select } from "./Select";

export function LanguageSelect() {
  return (
    <Select
      aria-label={t.language}
      options={{ "": t.browserLanguage, ...LANGUAGES }}
      defaultValue={chosenLocale ?? ""}
      onChange={(chosen) => chooseLocale(chosen || null)}
    />
  );
}
