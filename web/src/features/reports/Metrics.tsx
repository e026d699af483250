import { graphql, type ResultOf } from "~/lib/graphql";
import { Sparkline } from "~/ui/charts/Sparkline";
import { Fact, Facts } from "~/ui/Facts";
import { describeMetric } from "./describeMetric";
import { t } from "./messages";
import styles from "./ReportViewer.module.css";

export const MetricsFields = graphql(`
  fragment Metrics on Report { metrics metricHistory { name points { value } } }
`);

export function Metrics({ report: { metrics, metricHistory } }: { report: ResultOf<typeof MetricsFields> }) {
  const entries = Object.entries(metrics ?? {});
  if (entries.length === 0) return null;
  return (
    <Facts>
      {entries.map(([name, value]) => {
        const { label, text } = describeMetric(name, value);
        const values = metricHistory
          .find((history) => history.name === name)
          ?.points.map(({ value }) => value);
        return (
          <Fact key={name} label={label}>
            {values && values.length > 1 ? <WithHistory name={name} values={values} /> : text}
          </Fact>
        );
      })}
    </Facts>
  );
}

function WithHistory({ name, values }: { name: string; values: number[] }) {
  const spell = (value?: number) => describeMetric(name, value).text ?? "";
  const [low, high] = [Math.min(...values), Math.max(...values)];
  const [before, now] = values.slice(-2).map(spell);
  return (
    <span className={styles.metric}>
      <span>{now}</span>
      <Sparkline
        values={values}
        range={low === high ? [low - 1, high + 1] : [low, high]}
        label={t.history(values.length, spell(low), spell(high))}
      />
      {before !== now && <small>{t.was(before ?? "")}</small>}
    </span>
  );
}
