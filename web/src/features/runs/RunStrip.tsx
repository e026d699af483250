import { Link } from "wouter";
import { graphql, type ResultOf } from "~/lib/graphql";
import { formatDateTime } from "~/lib/i18n";
import { paths } from "~/lib/paths";
import { t } from "./messages";
import styles from "./RunStrip.module.css";
import { lookOf } from "./statuses";

export const RunStripFields = graphql(`
  fragment RunStrip on Run { id status shortfall missedCount startedAt }
`);

const SLOTS = 30;

/** Recent runs, oldest first. Each outcome has a shape as well as a colour. */
export function RunStrip({ runs, slug }: { runs: ResultOf<typeof RunStripFields>[]; slug: string }) {
  const good = runs.filter((run) => lookOf(run).tone === "good").length;
  return (
    <fieldset className={styles.strip} aria-label={t.strip(good, runs.length)}>
      {runs.length < SLOTS && (
        <span className={styles.blank} style={{ gridColumn: `span ${SLOTS - runs.length}` }} />
      )}
      {[...runs].reverse().map((run) => {
        const { tone, label } = lookOf(run);
        // The keyboard reaches the same runs through the list that the row opens.
        return (
          <Link
            key={run.id}
            href={paths.run(slug, run.id)}
            title={`${run.missedCount ? t.missed(run.missedCount) : label} · ${formatDateTime(run.startedAt)}`}
            data-tone={tone}
            data-status={run.status}
            tabIndex={-1}
            aria-hidden
          />
        );
      })}
    </fieldset>
  );
}
