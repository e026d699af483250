import { Link } from "wouter";
import { FiguresFields, GradeFacts } from "~/features/reports/Figures";
import { REPORT_STATUSES } from "~/features/reports/marks";
import { t as reports } from "~/features/reports/messages";
import { useWorkspace } from "~/features/workspaces/workspace";
import { graphql } from "~/lib/graphql";
import { formatNumber, formatPercent } from "~/lib/i18n";
import { useLiveQuery } from "~/lib/live";
import { paths } from "~/lib/paths";
import { useUrlFilters } from "~/lib/useUrlFilters";
import type { Tone } from "~/ui/Badge";
import { Bar } from "~/ui/charts/Bar";
import { Fact, Facts } from "~/ui/Facts";
import { Loaded } from "~/ui/Loaded";
import { Card, Column, Section } from "~/ui/Page";
import styles from "./Activity.module.css";
import { GradeTrend } from "./GradeTrend";
import { t } from "./messages";

const Stats = graphql(
  `
  query ReportStats($slug: String!, $period: Period, $agentId: ID) {
    workspace(slug: $slug) {
      reportStats(period: $period, agentId: $agentId) {
        ...Figures shareGradedWithinDay byType { type count } gradeTrend { start gradedCount averageGrade }
      }
    }
  }
`,
  [FiguresFields],
);

export function Statistics() {
  const { slug } = useWorkspace();
  const filters = useUrlFilters();
  const variables = {
    slug,
    period: filters.choice("period", reports.periods),
    agentId: filters.text("agent"),
  };
  const listOf = (name: string, value: string) =>
    `${paths.reports(slug)}${filters.search ? `${filters.search}&` : "?"}${name}=${value.toLowerCase()}`;

  return (
    <Loaded live={useLiveQuery(Stats, variables, ["REPORTS"])}>
      {({ workspace }) => {
        if (!workspace) return null;
        const stats = workspace.reportStats;
        const byStatus = stats.byStatus.map(({ status, count }) => ({
          label: reports.statuses[status],
          href: listOf("status", status),
          tone: REPORT_STATUSES[status].tone,
          count,
        }));
        const byType = stats.byType.map(({ type, count }) => ({
          label: reports.types[type],
          href: listOf("type", type),
          count,
        }));
        return (
          <Column>
            <Facts>
              <GradeFacts stats={stats} />
              <Fact label={t.gradedInTime}>
                {stats.shareGradedWithinDay === null ? null : formatPercent(stats.shareGradedWithinDay)}
              </Fact>
            </Facts>
            <Section title={t.trend} hint={t.trendHint}>
              <Card padded>
                <GradeTrend weeks={stats.gradeTrend} />
              </Card>
            </Section>
            <div className={styles.pair}>
              <Shares title={t.byStatus} parts={byStatus} total={stats.total} />
              <Shares title={t.byType} parts={byType} total={stats.total} />
            </div>
          </Column>
        );
      }}
    </Loaded>
  );
}

type Part = { label: string; href: string; count: number; tone?: Tone };

function Shares({ title, parts, total }: { title: string; parts: Part[]; total: number }) {
  return (
    <Section title={title}>
      <ul className={styles.shares}>
        {parts.map(({ label, href, count, tone = "neutral" }) => (
          <li key={label}>
            <Link href={href}>{label}</Link>
            <Bar
              segments={[{ value: count, tone }]}
              total={total || 1}
              label={formatPercent(count / (total || 1))}
            />
            <span>{formatNumber(count)}</span>
          </li>
        ))}
      </ul>
    </Section>
  );
}
