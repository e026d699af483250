import { Plug } from "lucide-react";
import { StandupSummary } from "~/features/reports/Figures";
import { ReportRow, ReportRowFields } from "~/features/reports/ReportRow";
import { RunRow, RunRowFields } from "~/features/runs/RunRow";
import { useWorkspace } from "~/features/workspaces/workspace";
import { commands } from "~/lib/commands";
import { graphql } from "~/lib/graphql";
import { formatDate } from "~/lib/i18n";
import { useLiveQuery } from "~/lib/live";
import { paths } from "~/lib/paths";
import { Avatar } from "~/ui/Avatar";
import { LinkButton } from "~/ui/Button";
import { EmptyState } from "~/ui/EmptyState";
import { Loaded } from "~/ui/Loaded";
import { Meta } from "~/ui/Meta";
import { Card, Column, Section } from "~/ui/Page";
import type { Agent } from "./agent";
import { t } from "./messages";
import styles from "./Overview.module.css";

const RecentWork = graphql(
  `
  query RecentWork($slug: String!, $agentId: ID!) {
    workspace(slug: $slug) {
      reports(first: 5, filter: { agentId: $agentId }) { nodes { ...ReportRow } }
      runs(first: 5, filter: { agentId: $agentId }) { nodes { ...RunRow } }
    }
  }
`,
  [ReportRowFields, RunRowFields],
);

export function Overview({ agent }: { agent: Agent }) {
  const { slug } = useWorkspace();
  const recent = useLiveQuery(RecentWork, { slug, agentId: agent.id }, ["REPORTS", "RUNS"]);
  const profile = paths.agent(slug, agent.handle);
  const viewAll = (tab: string) => (
    <LinkButton variant="quiet" href={`${profile}/${tab}`}>
      {t.viewAll}
    </LinkButton>
  );

  return (
    <Column>
      <div className={styles.identity}>
        <Avatar name={agent.name} size={48} />
        <div>
          <h2>{agent.name}</h2>
          {agent.description && <p>{agent.description}</p>}
          <Meta>
            <span>@{agent.handle}</span>
            <span>{agent.timezone}</span>
            <span>{t.since(formatDate(agent.createdAt))}</span>
          </Meta>
        </div>
      </div>
      <Loaded live={recent}>
        {({ workspace }) =>
          workspace?.runs.nodes.length ? (
            <>
              <StandupSummary agentId={agent.id} />
              {workspace.reports.nodes.length > 0 && (
                <Section title={t.recentReports} actions={viewAll("reports")}>
                  <Card>
                    <ul>
                      {workspace.reports.nodes.map((report) => (
                        <ReportRow key={report.id} report={report} href={`${profile}/reports/${report.id}`} />
                      ))}
                    </ul>
                  </Card>
                </Section>
              )}
              <Section title={t.recentRuns} actions={viewAll("runs")}>
                <Card>
                  <ul>
                    {workspace.runs.nodes.map((run) => (
                      <RunRow key={run.id} run={run} slug={slug} />
                    ))}
                  </ul>
                </Card>
              </Section>
            </>
          ) : (
            !agent.retiredAt && (
              <EmptyState
                icon={Plug}
                title={t.waiting}
                hint={t.waitingHint}
                command={commands.run({ agent: agent.handle, workspace: slug })}
              >
                <LinkButton variant="primary" href={`${profile}/connect`}>
                  {t.tabs.connect}
                </LinkButton>
              </EmptyState>
            )
          )
        }
      </Loaded>
    </Column>
  );
}
