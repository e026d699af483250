import { formatCompact } from "~/lib/i18n";
import { createStore } from "~/lib/store";
import { t } from "./messages";

export const unreadChats = createStore<{ workspaceId: string; count: number }[]>([]);

export function UnreadCount({ workspaceId }: { workspaceId: string }) {
  const count = unreadChats.useValue().find((chat) => chat.workspaceId === workspaceId)?.count;
  if (!count) return null;
  return (
    <small
      className="faint"
      style={{ marginInlineStart: "auto" }}
      role="img"
      aria-label={t.unread(count)}
      title={t.unread(count)}
    >
      {formatCompact(count)}
    </small>
  );
}
