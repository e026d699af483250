import { Fact, Facts } from "~/ui/Facts";
import { describeMetric } from "./describeMetric";

export function Metrics({ metrics }: { metrics: unknown }) {
  const entries = Object.entries(metrics ?? {});
  if (entries.length === 0) return null;
  return (
    <Facts>
      {entries.map(([name, value]) => {
        const { label, text } = describeMetric(name, value);
        return (
          <Fact key={name} label={label}>
            {text}
          </Fact>
        );
      })}
    </Facts>
  );
}
