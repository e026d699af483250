import { GRADE_COLUMN, GradeTrendFields } from "~/features/studio/judge/grades";
import { known, Name, RunsChart, Trend } from "~/features/studio/marks";
import { t } from "~/features/studio/messages";
import { useFacts, WITH_GRADES } from "~/features/studio/useFacts";
import { useWorkspace } from "~/features/workspaces/workspace";
import { commands } from "~/lib/commands";
import { graphql, type ResultOf } from "~/lib/graphql";
import { formatCost, formatDuration, formatNumber, formatPercent } from "~/lib/i18n";
import { printable } from "~/lib/text/printable";
import type { Tone } from "~/ui/Badge";
import { Bar } from "~/ui/charts/Bar";
import { Sparkline } from "~/ui/charts/Sparkline";
import { Loaded } from "~/ui/Loaded";
import { Snippet } from "~/ui/Snippet";
import { Table, type TableColumn } from "~/ui/Table";
import { ExpandingCard, Line, Lines, Quiet } from "./ExpandingCard";
import type { Health } from "./health";

const TOP = 5;

const RunnerFields = graphql(
  `
  fragment Runner on Runner {
    kind name item { ...GradeTrend } agent { handle }
    reviews { averageGrade gradeCount openIssueCount }
    runs {
      count failed successRate costUsd costPerRunUsd mostFailedStep
      medianDurationMs @include(if: $timed)
      days { count failed costUsd }
    }
  }
`,
  [GradeTrendFields],
);

const Runners = graphql(
  `
  query Runners($slug: String!, $timed: Boolean!) { workspace(slug: $slug) { health { runners { ...Runner } } } }
`,
  [RunnerFields],
);

type Runner = ResultOf<typeof RunnerFields>;
type Measure = "failed" | "costUsd";

const figure = (heading: string, cell: TableColumn<Runner>["cell"]) => ({ heading, cell, figure: true });
const NAME: TableColumn<Runner> = { heading: t.name, cell: (runner) => <Name of={runner} /> };
const COUNT = figure(t.runs, ({ runs }) => formatNumber(runs.count));
const SUCCESS = figure(t.successRate, ({ runs }) => known(runs.successRate, formatPercent));
const COST_A_RUN = figure(t.costPerRun, ({ runs }) => known(runs.costPerRunUsd, formatCost));
const STEP = figure(t.failsMost, ({ runs }) => known(runs.mostFailedStep, printable));

const keyOf = ({ kind, name }: Pick<Runner, "kind" | "name">) => `${kind} ${name}`;

function ranked<Row extends { runs: Record<Measure, number | null> }>(runners: Row[], by: Measure) {
  return runners.filter(({ runs }) => runs[by]).sort((a, b) => (b.runs[by] ?? 0) - (a.runs[by] ?? 0));
}

export function RunsCard({ health: { runs } }: { health: Health }) {
  const command = commands.run({ workspace: useWorkspace().slug });
  const note = [
    t.runCount(runs.count),
    known(runs.successRate, (rate) => t.succeededShare(formatPercent(rate))),
    known(runs.costUsd, (usd) =>
      runs.priced < runs.count ? t.costOfSome(formatCost(usd), runs.priced) : formatCost(usd),
    ),
  ];
  const columns = [
    NAME,
    COUNT,
    SUCCESS,
    COST_A_RUN,
    figure(t.median, ({ runs }) => known(runs.medianDurationMs, formatDuration)),
    STEP,
    figure(t.grade, ({ reviews }) =>
      known(reviews?.averageGrade, (grade) => t.gradeOf(grade, reviews?.gradeCount ?? 0)),
    ),
    figure(t.openIssues, ({ reviews }) => known(reviews?.openIssueCount, formatNumber)),
    figure(t.last30Days, ({ runs }) => <Trend values={runs.days.map((day) => day.count)} />),
  ];
  return (
    <ExpandingCard
      id="runs"
      title={t.runs}
      wide={runs.count === 0}
      note={runs.count ? note.filter(Boolean).join(" · ") : t.noRuns}
      chart={runs.count ? <RunsChart runs={runs} /> : <Snippet text={command} />}
      detail={runs.count > 0 && <RunnerTable label={t.runs} columns={columns} />}
    />
  );
}

export function TopCostCard({ health }: { health: Health }) {
  const columns = [
    NAME,
    figure(t.cost, ({ runs }) => known(runs.costUsd, formatCost)),
    COUNT,
    COST_A_RUN,
    figure(t.last30Days, ({ runs }) => (
      <Sparkline
        bars
        values={runs.days.map((day) => day.costUsd)}
        label={t.costTrend(formatCost(runs.costUsd ?? 0))}
      />
    )),
  ];
  const look = { title: t.topCost, none: t.noCosts, tone: "info", format: formatCost } as const;
  return <TopCard health={health} by="costUsd" columns={columns} {...look} />;
}

export function TopFailuresCard({ health }: { health: Health }) {
  const columns = [
    NAME,
    figure(t.failed, ({ runs }) => formatNumber(runs.failed)),
    COUNT,
    SUCCESS,
    STEP,
    figure(t.last30Days, ({ runs }) => <Trend values={runs.days.map((day) => day.failed)} tone="bad" />),
  ];
  const look = { title: t.topFailures, none: t.noFailures, tone: "bad", format: formatNumber } as const;
  return <TopCard health={health} by="failed" columns={columns} {...look} />;
}

type TopProps = {
  health: Health;
  by: Measure;
  title: string;
  none: string;
  tone: Tone;
  format: (value: number) => string;
  columns: TableColumn<Runner>[];
};

function TopCard({ health, by, title, none, tone, format, columns }: TopProps) {
  const distinct = health.runners.filter((runner) => !runner.mirrorsAgent);
  const top = ranked(distinct, by).slice(0, TOP);
  const nothing = top.length === 0 && <Quiet>{none}</Quiet>;
  return (
    <ExpandingCard
      id={by}
      title={title}
      note={t.last30Days}
      detail={nothing || <RunnerTable label={title} by={by} columns={columns} />}
    >
      {nothing}
      <Lines label={title}>
        {top.map((runner) => {
          const value = runner.runs[by] ?? 0;
          return (
            <Line key={keyOf(runner)} name={<Name of={runner} />} figure={format(value)}>
              <Bar segments={[{ value, tone }]} total={top[0]?.runs[by] ?? 0} label={format(value)} />
            </Line>
          );
        })}
      </Lines>
    </ExpandingCard>
  );
}

function RunnerTable({
  label,
  by,
  columns,
}: {
  label: string;
  by?: Measure;
  columns: TableColumn<Runner>[];
}) {
  const live = useFacts(Runners, { slug: useWorkspace().slug, timed: !by }, WITH_GRADES);
  const runners = live.data?.workspace?.health.runners ?? [];
  return (
    <Loaded live={live}>
      {() => (
        <Table
          label={label}
          rows={by ? ranked(runners, by) : runners}
          keyOf={keyOf}
          columns={[...columns, GRADE_COLUMN]}
        />
      )}
    </Loaded>
  );
}
