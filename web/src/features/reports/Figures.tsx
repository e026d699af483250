import { useWorkspace } from "~/features/workspaces/workspace";
import { graphql, type ResultOf } from "~/lib/graphql";
import { formatCompact, formatCost, formatNumber } from "~/lib/i18n";
import { useLiveQuery } from "~/lib/live";
import { Fact, Facts } from "~/ui/Facts";
import { Loaded } from "~/ui/Loaded";
import { Section } from "~/ui/Page";
import { t } from "./messages";

export const FiguresFields = graphql(`
  fragment Figures on ReportStats { total ungradedCount averageGrade byStatus { status count } }
`);

const Standup = graphql(
  `
  query StandupSummary($slug: String!, $agentId: ID!) {
    workspace(slug: $slug) {
      standupSummary(agentId: $agentId) { reports { ...Figures } runCount costUsd unpricedRunCount tokensPerRun }
    }
  }
`,
  [FiguresFields],
);

export function GradeFacts({ stats }: { stats: ResultOf<typeof FiguresFields> }) {
  return (
    <>
      <Fact label={t.title}>{formatNumber(stats.total)}</Fact>
      <Fact label={t.averageGrade}>
        {stats.averageGrade === null ? t.noGrades : t.outOfFive(stats.averageGrade)}
      </Fact>
      <Fact label={t.gradings.ungraded}>{formatNumber(stats.ungradedCount)}</Fact>
    </>
  );
}

/** An agent's last seven days. */
export function StandupSummary({ agentId }: { agentId: string }) {
  const live = useLiveQuery(Standup, { slug: useWorkspace().slug, agentId }, ["REPORTS", "RUNS"]);
  return (
    <Loaded live={live}>
      {({ workspace }) => {
        if (!workspace) return null;
        const { reports, costUsd, runCount, unpricedRunCount, tokensPerRun } = workspace.standupSummary;
        const counts = reports.byStatus
          .filter(({ count }) => count)
          .map(({ status, count }) => t.statusCounts[status](count));
        return (
          <Section title={t.periods.WEEK} hint={counts.join(" · ")}>
            <Facts>
              <GradeFacts stats={reports} />
              <Fact
                label={
                  costUsd !== null && unpricedRunCount
                    ? t.costOf(runCount - unpricedRunCount, runCount)
                    : t.cost
                }
              >
                {costUsd === null ? null : formatCost(costUsd)}
              </Fact>
              <Fact label={t.tokensPerRun}>{tokensPerRun === null ? null : formatCompact(tokensPerRun)}</Fact>
            </Facts>
          </Section>
        );
      }}
    </Loaded>
  );
}
