import { graphql, mutate } from "~/lib/graphql";
import { toast } from "~/ui/toast";
import { t } from "./messages";

const Resolve = graphql(`
  mutation ResolveIssue($id: ID!) {
    issueResolve(input: { issueId: $id }) { userErrors { field message } }
  }
`);

const Reopen = graphql(`
  mutation ReopenIssue($id: ID!) {
    issueReopen(id: $id) { userErrors { field message } }
  }
`);

export const reopenIssue = (id: string) => mutate(Reopen, { id });

export async function resolveIssue(id: string) {
  await mutate(Resolve, { id });
  toast(t.resolvedToast, { action: { label: t.undo, run: () => reopenIssue(id) } });
}
