import { ArrowDown, ArrowUp } from "lucide-react";
import type { Item } from "~/features/studio/item/item";
import { useFacts, WITH_GRADES } from "~/features/studio/useFacts";
import { graphql, type ResultOf } from "~/lib/graphql";
import { formatCost, formatDateTime, formatPercent } from "~/lib/i18n";
import { StatusIcon } from "~/ui/Badge";
import { Loaded } from "~/ui/Loaded";
import { Card, Section } from "~/ui/Page";
import { Table } from "~/ui/Table";
import styles from "./Edits.module.css";
import { t } from "./messages";

const ImpactQuery = graphql(`
  query Impact($id: ID!) {
    healthItem(id: $id) {
      impact {
        version { id createdAt }
        successRate endedRunCount costPerRunUsd pricedRunCount averageGrade gradedRunCount judgeScore
      }
    }
  }
`);

type Row = NonNullable<ResultOf<typeof ImpactQuery>["healthItem"]>["impact"][number];
type Key = Exclude<keyof Row, "version">;
type Measure = {
  heading: string;
  key: Key;
  runs?: Key;
  format: (value: number) => string;
  lessIsBetter?: true;
};

const MEASURES: Measure[] = [
  { heading: t.successRate, key: "successRate", runs: "endedRunCount", format: formatPercent },
  {
    heading: t.costPerRun,
    key: "costPerRunUsd",
    runs: "pricedRunCount",
    format: formatCost,
    lessIsBetter: true,
  },
  { heading: t.grade, key: "averageGrade", runs: "gradedRunCount", format: t.outOfFive },
  { heading: t.judgeScore, key: "judgeScore", format: t.outOfFive },
];

export function Impact({ item }: { item: Item }) {
  const live = useFacts(ImpactQuery, { id: item.id }, WITH_GRADES);
  const rows = live.data?.healthItem?.impact ?? [];
  const columns = MEASURES.filter(({ runs }) => !runs || item.facts.runs).map((measure) => ({
    heading: measure.heading,
    figure: true,
    cell: (row: Row) => figureOf(measure, row, rows[rows.indexOf(row) + 1]),
  }));
  const version = { heading: t.version, cell: (row: Row) => formatDateTime(row.version.createdAt) };
  return (
    <Section title={t.didItHelp} hint={item.facts.runs ? t.didItHelpHint : undefined}>
      <Card>
        <Loaded live={live}>
          {() => (
            <Table
              label={t.didItHelp}
              rows={rows}
              keyOf={(row) => row.version.id}
              columns={[version, ...columns]}
            />
          )}
        </Loaded>
      </Card>
    </Section>
  );
}

function figureOf({ key, runs, format, lessIsBetter }: Measure, row: Row, earlier?: Row) {
  const [value, before = null] = [row[key], earlier?.[key]];
  if (value === null) return null;
  const isBetter = before !== null && value > before !== Boolean(lessIsBetter);
  return (
    <span className={styles.figure}>
      {before !== null && format(before) !== format(value) && (
        <StatusIcon
          tone={isBetter ? "good" : "bad"}
          icon={value > before ? ArrowUp : ArrowDown}
          label={(isBetter ? t.better : t.worse)(format(before))}
        />
      )}
      {format(value)} {runs && <span className="faint">{t.ofRuns(row[runs] ?? 0)}</span>}
    </span>
  );
}
