import { GRADE_COLUMN, GradeTrendFields } from "~/features/studio/judge/grades";
import { Name, SIGNAL_COUNTS, Trend } from "~/features/studio/marks";
import { t } from "~/features/studio/messages";
import { useFacts, WITH_GRADES } from "~/features/studio/useFacts";
import { useWorkspace } from "~/features/workspaces/workspace";
import { graphql } from "~/lib/graphql";
import { formatCompact, formatNumber } from "~/lib/i18n";
import { Bar } from "~/ui/charts/Bar";
import { Loaded } from "~/ui/Loaded";
import { Table } from "~/ui/Table";
import { ExpandingCard } from "./ExpandingCard";
import type { Health } from "./health";
import styles from "./Overview.module.css";

const Signals = graphql(
  `
  query Signals($slug: String!) {
    workspace(slug: $slug) {
      health {
        items {
          item { ...GradeTrend kind name }
          usage unreferenced
          signals { uses denials blocks redactions revises total days }
        }
      }
    }
  }
`,
  [GradeTrendFields],
);

export function SignalsCard({ health: { signals, skillUsage } }: { health: Health }) {
  const { used, unused, noData } = skillUsage;
  const label = t.skillUsage(used, unused, noData);
  const chart = (
    <>
      {signals.total === 0 ? (
        <p className="faint">{t.noSignals}</p>
      ) : (
        <dl className={styles.counts}>
          {SIGNAL_COUNTS.map((count) => (
            <div key={count}>
              <dt className="faint">{t.signalCounts[count]}</dt>
              <dd>{formatCompact(signals[count])}</dd>
            </div>
          ))}
        </dl>
      )}
      {used + unused + noData > 0 && (
        <>
          <p className="faint">{label}</p>
          <Bar
            label={label}
            total={used + unused + noData}
            segments={[
              { value: used, tone: "good" },
              { value: unused, tone: "warn" },
            ]}
          />
        </>
      )}
    </>
  );
  return (
    <ExpandingCard
      id="signals"
      title={t.signals}
      note={t.last30Days}
      chart={chart}
      detail={<SignalTable />}
    />
  );
}

function SignalTable() {
  const live = useFacts(Signals, { slug: useWorkspace().slug }, WITH_GRADES);
  const rows = (live.data?.workspace?.health.items ?? [])
    .filter(({ item, signals, usage }) => item.kind === "SKILL" || signals.total || usage === "UNUSED")
    .sort((a, b) => b.signals.total - a.signals.total);
  type Row = (typeof rows)[number];
  return (
    <Loaded live={live}>
      {() => (
        <Table
          label={t.signals}
          rows={rows}
          keyOf={({ item }) => item.id}
          columns={[
            { heading: t.name, cell: ({ item }) => <Name of={{ ...item, item }} /> },
            {
              heading: t.usage,
              cell: (row) => [t.usages[row.usage], ...(row.unreferenced ? [t.unreferenced] : [])].join(" · "),
            },
            ...SIGNAL_COUNTS.map((count) => ({
              heading: t.signalCounts[count],
              figure: true,
              cell: ({ signals, usage }: Row) => (usage === "NO_DATA" ? null : formatNumber(signals[count])),
            })),
            { heading: t.last30Days, figure: true, cell: ({ signals }) => <Trend values={signals.days} /> },
            GRADE_COLUMN,
          ]}
        />
      )}
    </Loaded>
  );
}
