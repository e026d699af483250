import {
  Activity,
  Bot,
  CircleAlert,
  FileText,
  HeartPulse,
  type LucideIcon,
  MessagesSquare,
  Settings2,
  Sunrise,
} from "lucide-react";
import { t } from "~/app/messages";
import { paths } from "~/lib/paths";

/** `key` follows "g" on the keyboard. */
type Place = { label: string; icon: LucideIcon; key: string; path: (slug: string) => string };

/** A workspace's entries in the sidebar, in the shortcuts and in their help. */
export const WORKSPACE_PLACES: Place[] = [
  { label: t.activity, icon: Sunrise, key: "d", path: paths.activity },
  { label: t.reports, icon: FileText, key: "r", path: paths.reports },
  { label: t.runs, icon: Activity, key: "u", path: paths.runs },
  { label: t.issues, icon: CircleAlert, key: "s", path: paths.issues },
  { label: t.chat, icon: MessagesSquare, key: "c", path: paths.chat },
  { label: t.agents, icon: Bot, key: "a", path: paths.agents },
  { label: t.studio, icon: HeartPulse, key: "h", path: paths.studio },
  { label: t.settings, icon: Settings2, key: ",", path: paths.workspaceSettings },
];
