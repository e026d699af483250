import { Archive, Bot, Plus } from "lucide-react";
import { useState } from "react";
import { t as runs } from "~/features/runs/messages";
import { lookOf } from "~/features/runs/statuses";
import { WorkflowsPage } from "~/features/runs/WorkflowsPage";
import { useWorkspace } from "~/features/workspaces/workspace";
import { commands } from "~/lib/commands";
import { graphql, type ResultOf } from "~/lib/graphql";
import { useLiveQuery } from "~/lib/live";
import { paths } from "~/lib/paths";
import { useUrlFilters } from "~/lib/useUrlFilters";
import { Avatar } from "~/ui/Avatar";
import { Badge } from "~/ui/Badge";
import { Button } from "~/ui/Button";
import { EmptyState } from "~/ui/EmptyState";
import { Loaded } from "~/ui/Loaded";
import { Page } from "~/ui/Page";
import { Cell, Row } from "~/ui/Row";
import { Time } from "~/ui/Time";
import { AgentsTabs } from "./AgentsTabs";
import { t } from "./messages";
import { NewAgentDialog } from "./NewAgentDialog";

const AgentRowFields = graphql(`
  fragment AgentRow on Agent { id handle name description pausedAt latestRun { status shortfall startedAt } }
`);

const Roster = graphql(
  `
  query Roster($slug: String!, $retired: Boolean) {
    workspace(slug: $slug) { agents(retired: $retired) { ...AgentRow } }
  }
`,
  [AgentRowFields],
);

export default function AgentsPage() {
  return useUrlFilters().text("show") === "workflows" ? <WorkflowsPage /> : <RosterPage />;
}

function RosterPage() {
  const { slug, viewerRole } = useWorkspace();
  const view = useUrlFilters().choice("show", t.views) ?? "ACTIVE";
  const roster = useLiveQuery(Roster, { slug, retired: view === "RETIRED" }, ["AGENTS", "RUNS"]);
  const [creating, setCreating] = useState(false);

  const count = roster.data?.workspace?.agents.length;
  const empty =
    view === "RETIRED" ? (
      <EmptyState icon={Archive} title={t.noneRetired} />
    ) : (
      <EmptyState icon={Bot} title={t.empty} hint={t.emptyHint} command={commands.run({ workspace: slug })} />
    );

  return (
    <Page
      title={t.title}
      note={count ? t.count(count) : undefined}
      actions={
        viewerRole && (
          <Button variant="primary" icon={Plus} onClick={() => setCreating(true)}>
            {t.newAgent}
          </Button>
        )
      }
      toolbar={<AgentsTabs current={view} />}
    >
      <Loaded live={roster}>
        {({ workspace }) =>
          workspace?.agents.length ? (
            <ul aria-label={t.title}>
              {workspace.agents.map((agent) => (
                <AgentRow key={agent.id} agent={agent} slug={slug} />
              ))}
            </ul>
          ) : (
            empty
          )
        }
      </Loaded>
      {creating && <NewAgentDialog onClose={() => setCreating(false)} />}
    </Page>
  );
}

function AgentRow({ agent, slug }: { agent: ResultOf<typeof AgentRowFields>; slug: string }) {
  const run = agent.latestRun;
  return (
    <Row
      href={paths.agent(slug, agent.handle)}
      lead={<Avatar name={agent.name} size={24} />}
      title={agent.name}
      badges={agent.pausedAt && <Badge tone="warn">{t.paused}</Badge>}
      detail={agent.description}
    >
      <Cell width={100}>
        {run ? (
          <Badge {...lookOf(run)}>{run.shortfall ? runs.notVerified : runs.statuses[run.status]}</Badge>
        ) : (
          t.neverRan
        )}
      </Cell>
      <Cell width={64} end>
        {run && <Time at={run.startedAt} />}
      </Cell>
    </Row>
  );
}
