import { Archive, Bot, Plus } from "lucide-react";
import { useState } from "react";
import { t as runs } from "~/features/runs/messages";
import { RUN_STATUSES } from "~/features/runs/statuses";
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
import { Tabs } from "~/ui/Tabs";
import { Time } from "~/ui/Time";
import { t } from "./messages";
import { NewAgentDialog } from "./NewAgentDialog";

const AgentRowFields = graphql(`
  fragment AgentRow on Agent { id handle name description pausedAt latestRun { status startedAt } }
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
  const { slug, viewerRole } = useWorkspace();
  const view = useUrlFilters().choice("show", t.views) ?? "ACTIVE";
  const roster = useLiveQuery(Roster, { slug, retired: view === "RETIRED" }, ["AGENTS", "RUNS"]);
  const [creating, setCreating] = useState(false);

  const count = roster.data?.workspace?.agents.length;
  const tabs = Object.entries(t.views).map(([name, label]) => ({
    label,
    href: `${paths.agents(slug)}?show=${name.toLowerCase()}`,
    current: name === view,
  }));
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
      toolbar={<Tabs label={t.show} tabs={tabs} />}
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
        {run ? <Badge {...RUN_STATUSES[run.status]}>{runs.statuses[run.status]}</Badge> : t.neverRan}
      </Cell>
      <Cell width={64} end>
        {run && <Time at={run.startedAt} />}
      </Cell>
    </Row>
  );
}
