import { graphql } from "~/lib/graphql";
import { useLiveState } from "~/lib/live";

const Counts = graphql(`
  fragment InboxCounts on Inbox { issueCount }
`);
const Read = graphql(`query InboxCount { inbox { ...InboxCounts } }`, [Counts]);
const Follow = graphql(`subscription InboxCountChanges { inbox { ...InboxCounts } }`, [Counts]);

/** The number on the badge. */
export function useInboxCount() {
  return useLiveState("inbox count", Read, Follow).data?.inbox.issueCount ?? 0;
}
