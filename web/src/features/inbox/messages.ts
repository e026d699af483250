import { catalogue, plural } from "~/lib/i18n";

export const t = catalogue("inbox", {
  title: "Inbox",
  show: "What to show",
  views: { ALL: "All", TAGS: "Tags", ISSUES: "Issues" },
  tag: "Tag",
  taggedYou: (author: string) => `${author} tagged you`,
  openInChat: "Open in chat",
  markTagsRead: "Mark tags as read",
  olderTags: plural({ one: "# older tag is not shown.", other: "# older tags are not shown." }),
  olderIssues: plural({ one: "# older issue is not shown.", other: "# older issues are not shown." }),
  olderHint: "Each workspace's Issues lists them all.",
  empty: { ALL: "Nothing needs you", TAGS: "No unread tags", ISSUES: "No open issues" },
  emptyHint: "When an agent files an issue, it appears here at once. To try it:",
  noTagsHint: "A chat message that tags you, by your handle or with @user, waits here until you read it.",
  notOperatorHint:
    "The Inbox holds the issues of workspaces that you operate. Ask a workspace's admin to put you on its roster.",
});
