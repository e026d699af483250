import { catalogue } from "./i18n";

export const t = catalogue("lib", { unreachable: "Nightdesk cannot be reached." });
