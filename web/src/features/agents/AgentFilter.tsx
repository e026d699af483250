import { useWorkspace } from "~/features/workspaces/workspace";
import { graphql } from "~/lib/graphql";
import { useLiveQuery } from "~/lib/live";
import { UrlFilter } from "~/ui/UrlFilter";
import { t } from "./messages";

const AgentNames = graphql(`
  query AgentNames($slug: String!) {
    workspace(slug: $slug) { agents { id name } }
  }
`);

/** Sets `?agent=` to the id of one of the workspace's agents. */
export function AgentFilter() {
  const { slug } = useWorkspace();
  const agents = useLiveQuery(AgentNames, { slug }, ["AGENTS"]).data?.workspace?.agents ?? [];
  return (
    <UrlFilter
      name="agent"
      label={t.agent}
      any={t.anyAgent}
      options={Object.fromEntries(agents.map(({ id, name }) => [id, name]))}
    />
  );
}
