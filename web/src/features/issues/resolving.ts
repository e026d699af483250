import { graphql, mutate } from "~/lib/graphql";
import { createStore } from "~/lib/store";
import { dismiss, toast } from "~/ui/toast";
import { rowPast } from "./focus";
import { t } from "./messages";

const Resolve = graphql(`
  mutation ResolveIssues($input: IssuesResolveInput!) {
    issuesResolve(input: $input) { issues { id } userErrors { field message } }
  }
`);

const ResolveAll = graphql(`
  mutation ResolveAllIssues($workspaceId: ID!) {
    issuesResolveAll(input: { workspaceId: $workspaceId }) { issues { id } userErrors { field message } }
  }
`);

const Reopen = graphql(`
  mutation ReopenIssues($issueIds: [ID!]!) {
    issuesReopen(input: { issueIds: $issueIds }) { userErrors { field message } }
  }
`);

export const selection = createStore<readonly string[]>([]);

export function select(ids: readonly string[], selected: boolean) {
  const others = selection.get().filter((id) => !ids.includes(id));
  selection.set(selected ? [...others, ...ids] : others);
}

type Undo = () => Promise<unknown>;

// Each joins at the key press, so that an undo which comes before the server's answer still finds it.
const undoable: Promise<Undo | undefined>[] = [];

export const reopenIssues = (issueIds: string[]) => mutate(Reopen, { issueIds });

export async function resolveIssues(ids: readonly string[], note?: string) {
  if (ids.length === 0) return;
  rowPast(ids)?.focus();
  await withUndo(mutate(Resolve, { input: { issueIds: [...ids], note } }));
  select(ids, false);
}

export const resolveAllIssues = (workspaceId: string) => withUndo(mutate(ResolveAll, { workspaceId }));

export async function undoLast() {
  await (await undoable.pop())?.();
}

async function withUndo(resolving: Promise<{ issues: { id: string }[] | null }>) {
  const offer = resolving.then(({ issues }) => {
    // Only those that were open: undoing must not reopen what someone else had resolved.
    const ids = issues?.map(({ id }) => id) ?? [];
    if (ids.length === 0) return;
    const undo = () => {
      if (undoable.includes(entry)) undoable.splice(undoable.indexOf(entry), 1);
      dismiss(shown);
      return reopenIssues(ids);
    };
    const shown = toast(t.resolvedToast(ids.length), { action: { label: t.undo, run: undo } });
    return undo;
  });
  const entry: Promise<Undo | undefined> = offer.catch(() => undefined);
  undoable.push(entry);
  await offer;
}
