import { graphql, type ResultOf } from "~/lib/graphql";
import { formatCost, formatNumber, formatPercent } from "~/lib/i18n";
import { Fact } from "~/ui/Facts";
import { t } from "./messages";

export const RunFiguresFields = graphql(`
  fragment RunFigures on RunStats { count successRate costUsd priced }
`);

type Stats = ResultOf<typeof RunFiguresFields>;

/** A total that leaves out unknown costs says so. */
export function totalCost({ costUsd, priced, count }: Stats) {
  if (costUsd === null) return null;
  return priced < count ? t.atLeast(formatCost(costUsd)) : formatCost(costUsd);
}

export function SuccessRate({ stats }: { stats: Stats | null }) {
  const rate = stats?.successRate ?? null;
  return <span title={t.successRate}>{rate === null ? t.noRate : t.succeeded(formatPercent(rate))}</span>;
}

export function RunFigures({ stats }: { stats: Stats }) {
  return (
    <>
      <Fact label={t.runsInPeriod}>{formatNumber(stats.count)}</Fact>
      <Fact label={t.successRate}>
        {stats.successRate === null ? null : formatPercent(stats.successRate)}
      </Fact>
      <Fact label={t.cost}>{totalCost(stats)}</Fact>
    </>
  );
}
