import { type Enum, graphql, type ResultOf } from "~/lib/graphql";
import { formatNumber } from "~/lib/i18n";
import { Badge, type Tone } from "~/ui/Badge";
import { Sparkline } from "~/ui/charts/Sparkline";
import styles from "./Judge.module.css";
import { t } from "./messages";

export const GRADE_TONES: Record<Enum<"Grade">, Tone> = { A: "good", B: "info", C: "warn", D: "bad" };

export const GradeFields = graphql(`
  fragment Grade on HealthItem { id status grade judging judgeError { message } verdict { overall change } }
`);
export const GradeTrendFields = graphql(
  `fragment GradeTrend on HealthItem { ...Grade trend { overall judgeChanged } }`,
  [GradeFields],
);
type Graded = ResultOf<typeof GradeFields>;
type Trending = ResultOf<typeof GradeTrendFields>;

export const scoreOf = ({ status, verdict }: Graded) => (status === "BROKEN" ? 1 : verdict?.overall);

/** A dot while the item is being judged, and nothing before it has been. */
export function GradeBadge({ item }: { item: Graded }) {
  const { grade, verdict, judgeError } = item;
  if (item.judging) {
    return (
      <span className={styles.grade}>
        <span className={styles.dot} role="img" aria-label={t.judging} title={t.judging} />
      </span>
    );
  }
  if (!grade) {
    return (
      judgeError && (
        <Badge tone="warn" title={judgeError.message}>
          {t.noVerdict}
        </Badge>
      )
    );
  }
  const isBroken = item.status === "BROKEN";
  const label = isBroken ? t.brokenGrade : t.gradeOf(grade, verdict?.overall);
  return (
    <span className={styles.grade}>
      {!isBroken && <Change by={verdict?.change} />}
      <span
        className={styles.letter}
        data-tone={GRADE_TONES[grade]}
        role="img"
        aria-label={label}
        title={label}
      >
        {grade}
      </span>
    </span>
  );
}

export function Change({ by }: { by?: number | null }) {
  if (!by) return null;
  const size = formatNumber(Math.abs(by));
  const label = by > 0 ? t.rose(size) : t.fell(size);
  return (
    <span
      className={styles.change}
      data-tone={by > 0 ? "good" : "bad"}
      role="img"
      aria-label={label}
      title={label}
    >
      {by > 0 ? "↑" : "↓"}
      {size}
    </span>
  );
}

export function ScoreTrend({ item: { trend } }: { item: Pick<Trending, "trend"> }) {
  if (trend.length < 2) return null;
  const scores = trend.map(({ overall }) => overall);
  const marks = trend.flatMap(({ judgeChanged }, place) => (judgeChanged ? [place] : []));
  return <Sparkline values={scores} range={[1, 5]} marks={marks} label={t.trendOf(scores, marks.length)} />;
}

/** For a table whose rows may have an item. */
export const GRADE_COLUMN = {
  heading: t.grade,
  figure: true,
  cell: ({ item }: { item?: Trending | null }) =>
    item?.grade || item?.judging || item?.judgeError ? (
      <span className={styles.grade}>
        <ScoreTrend item={item} />
        <GradeBadge item={item} />
      </span>
    ) : null,
};
