import { t } from "~/features/studio/messages";
import { useWorkspace } from "~/features/workspaces/workspace";
import { graphql, mutate } from "~/lib/graphql";
import { useLiveQuery } from "~/lib/live";
import { Select } from "~/ui/Select";
import { toastError } from "~/ui/toast";
import type { Item } from "./item";

const Agents = graphql(`
  query LinkableAgents($slug: String!) { workspace(slug: $slug) { agents { id name } } }
`);

const LinkItem = graphql(`
  mutation LinkItem($input: HealthItemLinkInput!) {
    healthItemLink(input: $input) { userErrors { field message } }
  }
`);

/** Chooses whose runs are the item's, where its name does not say. */
export function AgentLinker({ item }: { item: Item }) {
  const agents =
    useLiveQuery(Agents, { slug: useWorkspace().slug }, ["AGENTS"]).data?.workspace?.agents ?? [];
  return (
    <Select
      aria-label={t.runsFrom}
      options={{ "": t.byName, ...Object.fromEntries(agents.map(({ id, name }) => [id, t.runsOf(name)])) }}
      value={item.linkedAgentId ?? ""}
      onChange={(agentId: string) =>
        mutate(LinkItem, { input: { itemId: item.id, agentId: agentId || null } }).catch(toastError)
      }
    />
  );
}
