import { Link } from "wouter";
import { Change } from "~/features/studio/judge/grades";
import { t as judge } from "~/features/studio/judge/messages";
import { type Score, ScoreRing } from "~/features/studio/judge/scores";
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

export function Rings({ health, scores }: { health: Health; scores: Score[] }) {
  const scoreOf = (kind: Score["kind"]) => scores.find((score) => score.kind === kind && score.grade);
  const overall = scoreOf(null);
  const { slug } = useWorkspace();
  const whole = wholeOf(health);
  const clear = clearOf(whole);
  const failing = health.runners.filter(({ runs, mirrorsAgent }) => runs.failing && !mirrorsAgent).length;
  const fragile = health.inventory.reduce((total, kind) => total + kind.fragile, 0);
  const uncovered = health.coverage.agents - health.coverage.covered;

  return (
    <section className={styles.rings} aria-label={t.health}>
      <div className={styles.whole}>
        {overall ? (
          <ScoreRing name={judge.workspace} size={92} score={overall} />
        ) : (
          <Ring size={92} segments={segmentsOf(whole)} label={t.clear(clear, whole.count)}>
            {whole.count ? formatPercent(clear / whole.count) : "–"}
          </Ring>
        )}
        <div>
          {overall && (
            <h2>
              {judge.outOfFive(overall.score ?? 0)} <Change by={overall.change} />
            </h2>
          )}
          {overall ? <p>{t.clear(clear, whole.count)}</p> : <h2>{t.clear(clear, whole.count)}</h2>}
          <p className="faint">
            {[t.problemCount(health.problemCount), t.fragileCount(fragile), t.failingCount(failing)].join(
              " · ",
            )}
            <br />
            {t.uncoveredCount(uncovered)}
          </p>
          {!overall && <Badge>{t.notJudged}</Badge>}
        </div>
      </div>
      <ul className={styles.kinds}>
        {health.inventory.map((counts) => {
          const { kind, count, needingAttention, broken } = counts;
          const score = scoreOf(kind);
          return (
            <li key={kind}>
              <Link href={kindPath(slug, kind)}>
                {score ? (
                  <ScoreRing name={t.kinds[kind]} size={52} score={score} />
                ) : (
                  <Ring
                    size={52}
                    segments={segmentsOf(counts)}
                    label={t.ring(t.kinds[kind], count, needingAttention, broken)}
                  >
                    {formatCompact(count)}
                  </Ring>
                )}
                {t.kinds[kind]}
                <small className="faint">
                  {score ? (
                    <>
                      {t.itemCount(count)} <Change by={score.change} />
                    </>
                  ) : (
                    needingAttention > 0 && t.needAttention(needingAttention)
                  )}
                </small>
                {score && (
                  <small className="faint">
                    {score.lowCount > 0
                      ? judge.low(score.lowCount)
                      : needingAttention > 0 && t.needAttention(needingAttention)}
                  </small>
                )}
              </Link>
            </li>
          );
        })}
      </ul>
    </section>
  );
}
