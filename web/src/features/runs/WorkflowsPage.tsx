import { Workflow } from "lucide-react";
import { AgentsTabs } from "~/features/agents/AgentsTabs";
import { t as agents } from "~/features/agents/messages";
import { useWorkspace } from "~/features/workspaces/workspace";
import { commands } from "~/lib/commands";
import { graphql } from "~/lib/graphql";
import { useLiveList, useLiveQuery } from "~/lib/live";
import { paths } from "~/lib/paths";
import { printable } from "~/lib/text/printable";
import { useUrlFilters } from "~/lib/useUrlFilters";
import { StatusIcon } from "~/ui/Badge";
import { EmptyState, NotFound } from "~/ui/EmptyState";
import { Facts } from "~/ui/Facts";
import { Loaded } from "~/ui/Loaded";
import { Page } from "~/ui/Page";
import { PagedList } from "~/ui/PagedList";
import { Cell, Row } from "~/ui/Row";
import { Time } from "~/ui/Time";
import { t } from "./messages";
import styles from "./Run.module.css";
import { RunFigures, RunFiguresFields, SuccessRate, totalCost } from "./RunFigures";
import { RunRow, RunRowFields } from "./RunRow";
import { RunStrip, RunStripFields } from "./RunStrip";
import { lookOf } from "./statuses";

const Workflows = graphql(
  `
  query Workflows($slug: String!, $name: String) {
    workspace(slug: $slug) {
      workflows(name: $name) { name runStats { ...RunFigures } recentRuns { ...RunStrip } }
    }
  }
`,
  [RunFiguresFields, RunStripFields],
);

const WorkflowRuns = graphql(
  `
  query WorkflowRuns($slug: String!, $name: String!, $first: Int, $after: String) {
    workspace(slug: $slug) {
      workflows(name: $name) {
        runs(first: $first, after: $after) { nodes { ...RunRow } pageInfo { hasNextPage endCursor } }
      }
    }
  }
`,
  [RunRowFields],
);

export function WorkflowsPage() {
  const name = useUrlFilters().text("name");
  return name ? <OneWorkflow key={name} name={name} /> : <AllWorkflows />;
}

function AllWorkflows() {
  const { slug } = useWorkspace();
  const live = useLiveQuery(Workflows, { slug }, ["RUNS"]);
  const command = commands.run({ workspace: slug, workflow: "nightly-digest" });
  return (
    <Page title={agents.title} toolbar={<AgentsTabs current="WORKFLOWS" />}>
      <Loaded live={live}>
        {({ workspace }) =>
          workspace?.workflows.length ? (
            <ul aria-label={t.workflows}>
              {workspace.workflows.map(({ name, runStats, recentRuns, recentRuns: [last] }) => (
                <Row
                  key={name}
                  href={paths.workflow(slug, name)}
                  lead={last && <StatusIcon {...lookOf(last)} />}
                  title={printable(name)}
                  detail={t.countInPeriod(runStats.count)}
                >
                  <RunStrip runs={recentRuns} slug={slug} />
                  <Cell width={112} end>
                    <SuccessRate stats={runStats} />
                  </Cell>
                  <Cell width={112} end optional>
                    {totalCost(runStats) ?? t.costUnknown}
                  </Cell>
                  <Cell width={64} end>
                    {last && <Time at={last.startedAt} />}
                  </Cell>
                </Row>
              ))}
            </ul>
          ) : (
            <EmptyState icon={Workflow} title={t.noWorkflows} hint={t.noWorkflowsHint} command={command} />
          )
        }
      </Loaded>
    </Page>
  );
}

function OneWorkflow({ name }: { name: string }) {
  const { slug } = useWorkspace();
  const stats = useLiveQuery(Workflows, { slug, name }, ["RUNS"]).data?.workspace?.workflows[0]?.runStats;
  const runs = useLiveList(
    WorkflowRuns,
    { slug, name },
    ["RUNS"],
    (data) => data.workspace?.workflows[0]?.runs,
  );
  return (
    <Page title={printable(name)} parent={{ href: paths.workflows(slug), label: t.workflows }}>
      {stats && (
        <div className={styles.figures}>
          <Facts>
            <RunFigures stats={stats} />
          </Facts>
        </div>
      )}
      <PagedList list={runs} label={t.title} empty={<NotFound />}>
        {(run) => <RunRow run={run} slug={slug} showAgent />}
      </PagedList>
    </Page>
  );
}
