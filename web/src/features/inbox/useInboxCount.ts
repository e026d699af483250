import { useEffect } from "react";
import { unreadChats } from "~/features/chat/UnreadCount";
import { graphql } from "~/lib/graphql";
import { useLiveState } from "~/lib/live";

const Counts = graphql(`
  fragment InboxCounts on Inbox { issueCount mentionCount unread { workspaceId count } }
`);
const Read = graphql(`query InboxCount { inbox { ...InboxCounts } }`, [Counts]);
const Follow = graphql(`subscription InboxCountChanges { inbox { ...InboxCounts } }`, [Counts]);

/** The number on the badge. It also keeps the chats' unread counts current. */
export function useInboxCount() {
  const inbox = useLiveState("inbox count", Read, Follow).data?.inbox;
  useEffect(() => unreadChats.set(inbox?.unread ?? []), [inbox]);
  return inbox ? inbox.issueCount + inbox.mentionCount : 0;
}
