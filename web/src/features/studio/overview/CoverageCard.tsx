import { GRADE_COLUMN, GradeTrendFields } from "~/features/studio/judge/grades";
import {
  ActivityFields,
  ActivityTrend,
  known,
  Name,
  passRateOf,
  StaleBadge,
  StandingFields,
} from "~/features/studio/marks";
import { t } from "~/features/studio/messages";
import { useFacts, WITH_GRADES } from "~/features/studio/useFacts";
import { useWorkspace } from "~/features/workspaces/workspace";
import { graphql } from "~/lib/graphql";
import { formatPercent } from "~/lib/i18n";
import { Bar } from "~/ui/charts/Bar";
import { Sparkline } from "~/ui/charts/Sparkline";
import { Loaded } from "~/ui/Loaded";
import { Table } from "~/ui/Table";
import { Time } from "~/ui/Time";
import { ExpandingCard, Line, Lines, Quiet } from "./ExpandingCard";
import type { Health } from "./health";

const SHOWN = 4;

const Coverage = graphql(
  `
  query Coverage($slug: String!) {
    workspace(slug: $slug) {
      health {
        items(kinds: [AGENT, EVAL]) { item { ...GradeTrend kind name } evals { ...Standing days } ...Activity }
        undefinedEvalResults { id evalName passRate ranAt days }
      }
    }
  }
`,
  [StandingFields, ActivityFields, GradeTrendFields],
);

const rowOfUndefinedEval = <Result extends Health["undefinedEvalResults"][number]>(result: Result) => ({
  id: result.id,
  kind: "EVAL" as const,
  name: result.evalName,
  evals: { ...result, covered: true, stale: false },
  activity: null,
  item: null,
});

function PassTrend({ days }: { days: (number | null)[] }) {
  const rates = days.filter((rate) => rate !== null).map(formatPercent);
  const [first, last] = [rates[0], rates.at(-1)];
  return (
    first &&
    last && <Sparkline values={days} range={[0, 1]} tone="good" label={t.passRateTrend(first, last)} />
  );
}

function PassBar({ name, rate }: { name: string; rate: number }) {
  return (
    <Bar
      segments={[{ value: rate, tone: "good" }]}
      total={1}
      label={t.passRateOf(name, formatPercent(rate))}
    />
  );
}

export function CoverageCard({ health }: { health: Health }) {
  const { agents, covered } = health.coverage;
  const defined = health.evals.map(({ item, evals }) => ({ ...item, kind: "EVAL" as const, item, evals }));
  // The lowest first, and those that never ran last.
  const rows = [...defined, ...health.undefinedEvalResults.map(rowOfUndefinedEval)].sort(
    (a, b) => (a.evals?.passRate ?? 2) - (b.evals?.passRate ?? 2),
  );
  const nothing = agents + rows.length === 0 && <Quiet>{t.nothingToCover}</Quiet>;
  const label = t.covered(covered, agents);
  return (
    <ExpandingCard
      id="coverage"
      title={t.coverage}
      note={agents ? label : undefined}
      chart={agents > 0 && <Bar segments={[{ value: covered, tone: "info" }]} total={agents} label={label} />}
      detail={nothing || <CoverageTable />}
    >
      {nothing || (rows.length === 0 && <Quiet>{t.uncovered}</Quiet>)}
      <Lines label={t.passRate}>
        {rows.slice(0, SHOWN).map((row) => (
          <Line
            key={row.id}
            name={<Name of={row} />}
            figure={
              <>
                <StaleBadge evals={row.evals} />
                {known(row.evals?.passRate, formatPercent)}
              </>
            }
          >
            {known(row.evals?.passRate, (rate) => <PassBar name={row.name} rate={rate} />) ?? t.notRun}
          </Line>
        ))}
      </Lines>
      {rows.length > SHOWN && <Quiet>{t.andMore(rows.length - SHOWN)}</Quiet>}
    </ExpandingCard>
  );
}

function CoverageTable() {
  const live = useFacts(Coverage, { slug: useWorkspace().slug }, WITH_GRADES);
  const { items = [], undefinedEvalResults = [] } = live.data?.workspace?.health ?? {};
  const defined = items.map((facts) => ({
    ...facts.item,
    item: facts.item,
    evals: facts.evals,
    activity: facts.runs && <ActivityTrend facts={facts} />,
  }));
  const rows = [...defined, ...undefinedEvalResults.map(rowOfUndefinedEval)].sort((a, b) =>
    a.kind.localeCompare(b.kind),
  );
  return (
    <Loaded live={live}>
      {() => (
        <Table
          label={t.coverage}
          rows={rows}
          keyOf={(row) => row.id}
          columns={[
            { heading: t.name, cell: (row) => <Name of={row} /> },
            {
              heading: t.passRate,
              cell: ({ evals }) => (
                <>
                  {evals && passRateOf(evals)} <StaleBadge evals={evals} />
                </>
              ),
            },
            {
              heading: t.last30Days,
              cell: ({ evals }) => evals && known(evals.passRate, () => <PassTrend days={evals.days} />),
            },
            { heading: t.evalsRan, cell: ({ evals }) => known(evals?.ranAt, (at) => <Time at={at} />) },
            { heading: t.runs, figure: true, cell: (row) => row.activity },
            GRADE_COLUMN,
          ]}
        />
      )}
    </Loaded>
  );
}
