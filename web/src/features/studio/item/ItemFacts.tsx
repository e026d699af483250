import { known, passRateOf, RunsChart, SIGNAL_COUNTS, StaleBadge } from "~/features/studio/marks";
import { t } from "~/features/studio/messages";
import { formatCost, formatDuration, formatNumber, formatPercent } from "~/lib/i18n";
import { printable } from "~/lib/text/printable";
import { Fact, Facts } from "~/ui/Facts";
import { Card, Section } from "~/ui/Page";
import { Time } from "~/ui/Time";
import type { Item } from "./item";

export function ItemFacts({ item: { facts } }: { item: Item }) {
  const { runs, reviews, evals, signals } = facts;
  return (
    <Section title={t.facts} hint={t.last30Days}>
      {runs && runs.count > 0 && (
        <>
          <Facts>
            <Fact label={t.runs}>{formatNumber(runs.count)}</Fact>
            <Fact label={t.successRate}>{known(runs.successRate, formatPercent)}</Fact>
            <Fact label={t.costPerRun}>{known(runs.costPerRunUsd, formatCost)}</Fact>
            <Fact label={t.median}>{known(runs.medianDurationMs, formatDuration)}</Fact>
            {runs.mostFailedStep && <Fact label={t.failsMost}>{printable(runs.mostFailedStep)}</Fact>}
          </Facts>
          <Card padded>
            <RunsChart runs={runs} />
          </Card>
        </>
      )}
      <Facts>
        <Fact label={t.usage}>{t.usages[facts.usage]}</Fact>
        {reviews && (
          <>
            <Fact label={t.grade}>
              {known(reviews.averageGrade, (grade) => t.gradeOf(grade, reviews.gradeCount)) ?? t.ungraded}
            </Fact>
            <Fact label={t.openIssues}>{formatNumber(reviews.openIssueCount)}</Fact>
          </>
        )}
        {evals && (
          <Fact label={t.passRate}>
            {passRateOf(evals)} <StaleBadge evals={evals} />
          </Fact>
        )}
        {evals?.ranAt && (
          <Fact label={t.evalsRan}>
            <Time at={evals.ranAt} />
          </Fact>
        )}
        {SIGNAL_COUNTS.filter((count) => signals[count]).map((count) => (
          <Fact key={count} label={t.signalCounts[count]}>
            {formatNumber(signals[count])}
          </Fact>
        ))}
      </Facts>
    </Section>
  );
}
