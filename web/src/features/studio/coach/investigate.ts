import { navigate } from "wouter/use-browser-location";
import { graphql, mutate, query } from "~/lib/graphql";
import { paths } from "~/lib/paths";
import { toast } from "~/ui/toast";
import { t } from "./messages";

export const Start = graphql(`
  mutation StartCoach($input: CoachStartInput!) {
    coachStart(input: $input) { conversation { id item { id } } userErrors { field message } }
  }
`);

export const Models = graphql(`query CoachModels { models { id } }`);

/** Opens the History of whatever raised an issue, at its run, with the issue pinned to the coach's composer. */
export async function investigate(slug: string, issue: { id: string; runId: string | null }) {
  const [{ conversation }, { models }] = await Promise.all([
    mutate(Start, { input: { issueId: issue.id } }, { reread: false }),
    query(Models, {}),
  ]);
  if (!conversation) return;
  const { id, item } = conversation;
  const page = item ? `${paths.item(slug, item.id)}/history` : paths.investigation(slug);
  navigate(`${page}?${new URLSearchParams({ ...(issue.runId && { run: issue.runId }), coach: id })}`);
  if (models.length) return;
  toast(t.noModel, {
    failed: true,
    action: { label: t.modelKeys, run: async () => navigate(paths.modelSettings) },
  });
}
