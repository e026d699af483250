import { Activity, ListFilter } from "lucide-react";
import { useWorkspace } from "~/features/workspaces/workspace";
import { commands } from "~/lib/commands";
import { graphql, type VariablesOf } from "~/lib/graphql";
import { useLiveList } from "~/lib/live";
import { useUrlFilters } from "~/lib/useUrlFilters";
import { EmptyState } from "~/ui/EmptyState";
import { PagedList } from "~/ui/PagedList";
import { t } from "./messages";
import { RunRow, RunRowFields } from "./RunRow";

const Runs = graphql(
  `
  query Runs($slug: String!, $filter: RunFilter, $first: Int, $after: String) {
    workspace(slug: $slug) {
      runs(filter: $filter, first: $first, after: $after) {
        nodes { ...RunRow }
        pageInfo { hasNextPage endCursor }
        totalCount
      }
    }
  }
`,
  [RunRowFields],
);

export function useRuns(filter: VariablesOf<typeof Runs>["filter"]) {
  const { slug } = useWorkspace();
  return useLiveList(Runs, { slug, filter }, ["RUNS"], (data) => data.workspace?.runs);
}

/** `agent` is the handle of the one agent whose list this is. */
export function RunList({ runs, agent }: { runs: ReturnType<typeof useRuns>; agent?: string }) {
  const { slug } = useWorkspace();
  const empty = useUrlFilters().search ? (
    <EmptyState icon={ListFilter} title={t.noMatch} />
  ) : (
    <EmptyState
      icon={Activity}
      title={t.empty}
      hint={t.emptyHint}
      command={commands.run({ agent, workspace: slug })}
    />
  );
  return (
    <PagedList list={runs} label={t.title} empty={empty}>
      {(run) => <RunRow run={run} slug={slug} showAgent={!agent} />}
    </PagedList>
  );
}
