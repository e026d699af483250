import "~/ui/styles/base.css";
import { createRoot } from "react-dom/client";
import { locale } from "~/lib/i18n";
import { adoptLinkedOrganisation } from "~/lib/organisation";
import { App } from "./App";

adoptLinkedOrganisation();
document.documentElement.lang = locale;
createRoot(document.getElementById("root") as HTMLElement).render(<App />);
