import { ReceiptFields } from "~/features/feedback/ReadBy";
import { graphql, type ResultOf } from "~/lib/graphql";

/** Only what comes with the issue's own row, because the Inbox reads 200 at each change. */
export const OpenIssueFields = graphql(`
  fragment OpenIssue on Issue {
    id workspaceId agentId runId signature cause kind severity status summary detail toolName
    occurrenceCount isRegression createdAt lastSeenAt resolutionNote
    agent { handle name }
  }
`);

export const IssueCardFields = graphql(
  `
  fragment IssueCard on Issue { ...OpenIssue resolvedBy { name } receipt { ...Receipt } }
`,
  [OpenIssueFields, ReceiptFields],
);

export type Issue = ResultOf<typeof OpenIssueFields> & Partial<ResultOf<typeof IssueCardFields>>;
