import { catalogue, plural } from "~/lib/i18n";

export const t = catalogue({
  "en-US": {
    title: "Issues",
    issue: "Issue",
    show: "Issues to show",
    views: { OPEN: "Open", RESOLVED: "Resolved", ALL: "All" },
    severities: { HIGH: "High", MEDIUM: "Medium", LOW: "Low" },
    kinds: { TOOL_FAILURE: "Tool failure", TRUNCATED: "Cut off", API: "API error", OTHER: "Other" },
    occurrences: plural({ one: "Once", other: "# times" }),
    resolve: "Mark as resolved",
    resolved: "Resolved",
    resolvedBy: (name: string) => `Resolved by ${name}`,
    resolvedToast: "Issue resolved",
    undo: "Undo",
    reopen: "Reopen",
    openRun: "Open run",
    empty: { OPEN: "No open issues", RESOLVED: "No resolved issues", ALL: "No issues yet" },
    emptyHint: "An agent files an issue when it needs a person. To try it:",
  },
});
