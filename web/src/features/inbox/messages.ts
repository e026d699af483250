import { catalogue, plural } from "~/lib/i18n";

export const t = catalogue({
  "en-US": {
    title: "Inbox",
    issues: "Issues",
    openIssues: plural({ one: "# open issue", other: "# open issues" }),
    older: plural({ one: "# older issue is not shown.", other: "# older issues are not shown." }),
    olderHint: "Each workspace's Issues lists them all.",
    empty: "Nothing needs you",
    emptyHint: "When an agent files an issue, it appears here at once. To try it:",
    notOperatorHint:
      "The Inbox holds the issues of workspaces that you operate. Ask a workspace's admin to put you on its roster.",
  },
});
