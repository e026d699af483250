import { Link } from "wouter";
import { kindPath } from "~/features/studio/kinds";
import { t } from "~/features/studio/messages";
import { useWorkspace } from "~/features/workspaces/workspace";
import { formatCompact, formatPercent } from "~/lib/i18n";
import { Badge } from "~/ui/Badge";
import { Ring, type Segment } from "~/ui/charts/Ring";
import type { Health } from "./health";
import styles from "./Overview.module.css";

type Counts = { count: number; needingAttention: number; broken: number; unchecked: number };

const clearOf = ({ count, needingAttention, unchecked }: Counts) => count - needingAttention - unchecked;

const segmentsOf = (counts: Counts): Segment[] => [
  { tone: "good", value: clearOf(counts) },
  { tone: "neutral", value: counts.unchecked },
  { tone: "warn", value: counts.needingAttention - counts.broken },
  { tone: "bad", value: counts.broken },
];

/** Every item, and whatever runs with no definition. */
function wholeOf({ inventory, runners }: Health): Counts {
  const undefinedRunners = runners.filter((runner) => !runner.item && !runner.mirrorsAgent);
  const sum = (key: keyof Counts) => inventory.reduce((total, kind) => total + kind[key], 0);
  return {
    count: sum("count") + undefinedRunners.length,
    needingAttention: sum("needingAttention") + undefinedRunners.filter(({ runs }) => runs.failing).length,
    broken: sum("broken"),
    unchecked: sum("unchecked"),
  };
}

export function Rings({ health }: { health: Health }) {
  const { slug } = useWorkspace();
  const whole = wholeOf(health);
  const clear = clearOf(whole);
  const failing = health.runners.filter(({ runs, mirrorsAgent }) => runs.failing && !mirrorsAgent).length;
  const fragile = health.inventory.reduce((total, kind) => total + kind.fragile, 0);
  const uncovered = health.coverage.agents - health.coverage.covered;

  return (
    <section className={styles.rings} aria-label={t.health}>
      <div className={styles.whole}>
        <Ring size={92} segments={segmentsOf(whole)} label={t.clear(clear, whole.count)}>
          {whole.count ? formatPercent(clear / whole.count) : "–"}
        </Ring>
        <div>
          <h2>{t.clear(clear, whole.count)}</h2>
          <p className="faint">
            {[t.problemCount(health.problemCount), t.fragileCount(fragile), t.failingCount(failing)].join(
              " · ",
            )}
            <br />
            {t.uncoveredCount(uncovered)}
          </p>
          <Badge>{t.notJudged}</Badge>
        </div>
      </div>
      <ul className={styles.kinds}>
        {health.inventory.map((counts) => {
          const { kind, count, needingAttention, broken } = counts;
          return (
            <li key={kind}>
              <Link href={kindPath(slug, kind)}>
                <Ring
                  size={52}
                  segments={segmentsOf(counts)}
                  label={t.ring(t.kinds[kind], count, needingAttention, broken)}
                >
                  {formatCompact(count)}
                </Ring>
                {t.kinds[kind]}
                <small className="faint">{needingAttention > 0 && t.needAttention(needingAttention)}</small>
              </Link>
            </li>
          );
        })}
      </ul>
    </section>
  );
}
