import "~/ui/styles/base.css";
import { createRoot } from "react-dom/client";
import { readSessionAhead } from "~/features/access/session";
import { readInboxAhead } from "~/features/inbox/InboxPage";
import { locale } from "~/lib/i18n";
import { adoptLinkedOrganisation } from "~/lib/organisation";
import { paths } from "~/lib/paths";
import { App } from "./App";

adoptLinkedOrganisation();
readSessionAhead();
if (["/", paths.inbox].includes(location.pathname)) readInboxAhead();
document.documentElement.lang = locale;
createRoot(document.getElementById("root") as HTMLElement).render(<App />);
