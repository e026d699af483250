import { FileCog } from "lucide-react";
import { Link } from "wouter";
import { useWorkspace } from "~/features/workspaces/workspace";
import { graphql, type ResultOf } from "~/lib/graphql";
import { formatCost, formatDay, formatPercent } from "~/lib/i18n";
import { paths } from "~/lib/paths";
import { printable } from "~/lib/text/printable";
import { Badge, StatusIcon, type Tone } from "~/ui/Badge";
import { Columns } from "~/ui/charts/Columns";
import { Sparkline } from "~/ui/charts/Sparkline";
import { KIND_ICONS, type Kind } from "./kinds";
import { t } from "./messages";
import styles from "./Studio.module.css";

export const SIGNAL_COUNTS = Object.keys(t.signalCounts) as (keyof typeof t.signalCounts)[];

/** What `show` makes of a value, or null where that is unknown. */
export function known<Value, Shown>(value: Value | null | undefined, show: (value: Value) => Shown) {
  return value === null || value === undefined ? null : show(value);
}

type Named = {
  kind: Kind | null;
  name: string;
  item?: { id: string } | null;
  agent?: { handle: string } | null;
};

/** Where a row leads: to its definition, else to its agent. Some rows have neither. */
function pathOf(slug: string, { item, agent }: Pick<Named, "item" | "agent">) {
  return item ? paths.item(slug, item.id) : agent ? paths.agent(slug, agent.handle) : undefined;
}

export function KindIcon({ kind }: { kind: Kind | null }) {
  return (
    <StatusIcon
      tone="neutral"
      icon={kind ? KIND_ICONS[kind] : FileCog}
      label={kind ? t.kind[kind] : t.file}
    />
  );
}

/** The first cell of a row, which makes the whole row a link. */
export function Name({ of }: { of: Named }) {
  const href = pathOf(useWorkspace().slug, of);
  const name = printable(of.name);
  return (
    <span className={styles.name}>
      <KindIcon kind={of.kind} />
      {href ? (
        <Link href={href} className="truncate" data-row>
          {name}
        </Link>
      ) : (
        <span className="truncate">{name}</span>
      )}
    </span>
  );
}

export const DaysFields = graphql(`
  fragment Days on RunStats { days { date succeeded failed stopped costUsd } }
`);

export function RunsChart({ runs: { days } }: { runs: ResultOf<typeof DaysFields> }) {
  const costs = days.map((day) => day.costUsd);
  return (
    <Columns
      label={t.runsADay}
      // Noon with no zone, so that the day is the same wherever it is read.
      names={days.map(({ date }) => formatDay(`${date}T12:00`))}
      stacks={[
        { label: t.succeeded, tone: "good", values: days.map((day) => day.succeeded) },
        { label: t.stopped, tone: "warn", values: days.map((day) => day.stopped) },
        { label: t.failed, tone: "bad", values: days.map((day) => day.failed) },
      ]}
      line={
        costs.some((cost) => cost !== null)
          ? { label: t.cost, tone: "neutral", values: costs, format: formatCost }
          : undefined
      }
    />
  );
}

export function Trend({ values, tone }: { values: number[]; tone?: Tone }) {
  const total = values.reduce((sum, value) => sum + value, 0);
  return <Sparkline bars values={values} tone={tone} label={t.runsTrend(total)} />;
}

/** A scanner's message, with what it quotes in backticks set as code. */
export function Quoted({ text }: { text: string }) {
  return printable(text)
    .split("`")
    .map((part, index) => (index % 2 ? <code key={index}>{part}</code> : part));
}

export const ActivityFields = graphql(`
  fragment Activity on ItemFacts { runs { count days { count } } signals { total days } }
`);

/** An item's runs by day where it has any, else its signals. */
export function ActivityTrend({ facts: { runs, signals } }: { facts: ResultOf<typeof ActivityFields> }) {
  return <Trend values={runs?.count ? runs.days.map((day) => day.count) : signals.days} />;
}

export const StandingFields = graphql(`
  fragment Standing on EvalStanding { covered passRate ranAt stale }
`);
export type Standing = ResultOf<typeof StandingFields>;

export const passRateOf = ({ covered, passRate }: Standing) =>
  passRate !== null ? formatPercent(passRate) : covered ? t.notRun : t.uncovered;

export const StaleBadge = ({ evals }: { evals: Standing | null }) =>
  evals?.stale && (
    <Badge tone="warn" title={t.staleDetail}>
      {t.stale}
    </Badge>
  );
