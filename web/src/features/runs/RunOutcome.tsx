import { Link } from "wouter";
import { AgentLink } from "~/features/agents/AgentName";
import { graphql, type ResultOf } from "~/lib/graphql";
import { formatCost, formatDateTime, formatDuration, formatNumber } from "~/lib/i18n";
import { paths } from "~/lib/paths";
import { printable } from "~/lib/text/printable";
import { Fact, Facts } from "~/ui/Facts";
import { Meta } from "~/ui/Meta";
import { Markdown } from "~/ui/markdown/Markdown";
import { PlainText } from "~/ui/PlainText";
import { t } from "./messages";
import styles from "./Run.module.css";
import { lookOf } from "./statuses";

export const RunOutcomeFields = graphql(`
  fragment RunOutcome on Run {
    status shortfall missedCount knownCostUsd result error failedStep exitCode command workflow worker model
    startedAt durationMs inputTokens outputTokens costUsd
    agent { handle name }
  }
`);

const known = (value: number | null, format: (value: number) => string) =>
  value === null ? null : format(value);

/** How the run ended, and what it took. */
export function RunOutcome({ run, slug }: { run: ResultOf<typeof RunOutcomeFields>; slug: string }) {
  const { tone, icon: Icon, label } = lookOf(run);
  return (
    <div className={styles.outcome}>
      <div>
        <h2 className={styles.status} data-tone={tone}>
          <Icon />
          {run.missedCount ? t.missed(run.missedCount) : label}
        </h2>
        <Meta>
          <AgentLink agent={run.agent} slug={slug} />
          <time dateTime={run.startedAt}>{formatDateTime(run.startedAt)}</time>
          {run.workflow && (
            <Link href={paths.workflow(slug, run.workflow)}>{t.workflow(printable(run.workflow))}</Link>
          )}
          {run.worker && <span>{t.worker(printable(run.worker))}</span>}
          {run.model && <code title={t.model}>{printable(run.model)}</code>}
        </Meta>
      </div>
      {(run.error || run.failedStep || run.shortfall) && (
        <div className={styles.error} data-tone={tone}>
          {run.shortfall && t.fellShort(printable(run.shortfall))}
          {run.failedStep && <strong>{t.failedAt(printable(run.failedStep))}</strong>}
          {run.error && <PlainText text={run.error} />}
        </div>
      )}
      {run.result && (
        <section aria-label={t.result}>
          <Markdown text={run.result} />
        </section>
      )}
      {!run.missedCount && (
        <Facts>
          <Fact label={t.duration}>
            {run.status === "RUNNING" ? t.statuses.RUNNING : known(run.durationMs, formatDuration)}
          </Fact>
          <Fact label={t.inputTokens}>{known(run.inputTokens, formatNumber)}</Fact>
          <Fact label={t.outputTokens}>{known(run.outputTokens, formatNumber)}</Fact>
          <Fact label={t.cost}>
            {known(run.costUsd, formatCost) ?? known(run.knownCostUsd, (usd) => t.atLeast(formatCost(usd)))}
          </Fact>
          {run.exitCode !== null && <Fact label={t.exitCode}>{run.exitCode}</Fact>}
        </Facts>
      )}
      {run.command && (
        <section aria-label={t.command}>
          <PlainText mono text={`$ ${run.command}`} lines={4} />
        </section>
      )}
    </div>
  );
}
