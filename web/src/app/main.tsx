import "~/ui/styles/base.css";
import { createRoot } from "react-dom/client";
import { readInboxAhead } from "~/features/inbox/InboxPage";
import { locale } from "~/lib/i18n";
import { adoptLinkedOrganisation } from "~/lib/organisation";
import { paths } from "~/lib/paths";
import { App } from "./App";

adoptLinkedOrganisation();
if (["/", paths.inbox].includes(location.pathname)) readInboxAhead();
document.documentElement.lang = locale;
createRoot(document.getElementById("root") as HTMLElement).render(<App />);
