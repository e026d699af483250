import { Archive } from "lucide-react";
import { PausedNotice } from "~/features/feedback/Pausing";
import { ReportList, useReports } from "~/features/reports/ReportList";
import { RoutineTab } from "~/features/routines/RoutineTab";
import { RunList, useRuns } from "~/features/runs/RunList";
import { useWorkspace } from "~/features/workspaces/workspace";
import { graphql } from "~/lib/graphql";
import { useLiveQuery } from "~/lib/live";
import { paths } from "~/lib/paths";
import { NotFound, NotFoundPage } from "~/ui/EmptyState";
import { Loaded } from "~/ui/Loaded";
import { Notice } from "~/ui/Notice";
import { Page } from "~/ui/Page";
import { Tabs } from "~/ui/Tabs";
import { AgentActions } from "./AgentActions";
import { type Agent, AgentFields } from "./agent";
import { Connect } from "./Connect";
import { t } from "./messages";
import { Overview } from "./Overview";

const AgentQuery = graphql(
  `
  query Agent($slug: String!, $handle: String!) {
    workspace(slug: $slug) { agent(name: $handle) { ...Agent } }
  }
`,
  [AgentFields],
);

const TABS = { overview: Overview, runs: Runs, routine: RoutineTab, reports: Reports, connect: Connect };

export default function AgentPage({
  params: { handle, tab = "overview" },
}: {
  params: { handle: string; tab?: string };
}) {
  const { slug, viewerRole } = useWorkspace();
  const live = useLiveQuery(AgentQuery, { slug, handle }, ["AGENTS"]);
  if (!Object.hasOwn(TABS, tab)) return <NotFoundPage />;

  const Tab = TABS[tab as keyof typeof TABS];
  const agent = live.data?.workspace?.agent;
  const tabs = Object.entries(t.tabs).map(([name, label]) => ({
    label,
    href: `${paths.agent(slug, handle)}/${name}`,
    current: name === tab,
  }));

  return (
    <Page
      title={agent?.name ?? handle}
      parent={{ href: paths.agents(slug), label: t.title }}
      actions={agent && viewerRole && <AgentActions agent={agent} />}
      toolbar={<Tabs label={t.profile} tabs={tabs} />}
    >
      {agent?.retiredAt && (
        <Notice banner icon={Archive}>
          {t.retiredNotice}
        </Notice>
      )}
      {agent && <PausedNotice agent={agent} />}
      <Loaded live={live}>{() => (agent ? <Tab key={agent.id} agent={agent} /> : <NotFound />)}</Loaded>
    </Page>
  );
}

function Runs({ agent }: { agent: Agent }) {
  return <RunList runs={useRuns({ agentId: agent.id })} agent={agent.handle} />;
}

function Reports({ agent }: { agent: Agent }) {
  const path = `${paths.agent(useWorkspace().slug, agent.handle)}/reports`;
  return <ReportList reports={useReports({ agentId: agent.id })} path={path} agent={agent.handle} />;
}
