import { CircleX, FileClock, Info, TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import { Link } from "wouter";
import { Quoted } from "~/features/studio/marks";
import { useWorkspace } from "~/features/workspaces/workspace";
import { graphql, type ResultOf } from "~/lib/graphql";
import { formatCost, translated } from "~/lib/i18n";
import { useLiveQuery } from "~/lib/live";
import { paths } from "~/lib/paths";
import { printable } from "~/lib/text/printable";
import { Badge, type Tone } from "~/ui/Badge";
import { Bar } from "~/ui/charts/Bar";
import { Ring } from "~/ui/charts/Ring";
import { Loaded } from "~/ui/Loaded";
import { Meta } from "~/ui/Meta";
import { t as ui } from "~/ui/messages";
import { Notice } from "~/ui/Notice";
import { Card, Section } from "~/ui/Page";
import { Time } from "~/ui/Time";
import { Change, GRADE_TONES, ScoreTrend } from "./grades";
import styles from "./Judge.module.css";
import { t } from "./messages";
import { Recheck } from "./Recheck";

const VerdictQuery = graphql(`
  query ItemVerdict($id: ID!) {
    rubrics { kind version lines { key title } }
    healthItem(id: $id) {
      kind status version removedAt judging
      judgeError { message }
      trend { overall judgeChanged }
      verdict {
        overall grade change judgeChanged version rubricVersion model costUsd createdAt madeUp fixes
        scores { key line score reason byCode }
        appeals { line text }
        evidence { text page excerpt }
      }
    }
  }
`);

type Answer = ResultOf<typeof VerdictQuery>;
type Item = NonNullable<Answer["healthItem"]>;
type Verdict = NonNullable<Item["verdict"]>;
/** What stands beside each suggested fix. */
type FixAction = (fix: string) => ReactNode;

const toneOf = (score: number): Tone =>
  score > 4 ? "good" : score > 3 ? "info" : score > 2 ? "warn" : "bad";

export function ItemVerdict({ id, fixAction }: { id: string; fixAction?: FixAction }) {
  const live = useLiveQuery(VerdictQuery, { id }, ["CHECKS", "ITEMS"]);
  const item = live.data?.healthItem;
  const canBeJudged = item && !item.removedAt && item.status !== "BROKEN" && item.status !== "UNCHECKED";
  const action = item?.judging ? (
    <Badge tone="info">{t.judging}</Badge>
  ) : (
    canBeJudged && (
      <Recheck title={item.verdict ? t.rejudge : t.judgeNow} scope={{ itemIds: [id], force: true }} />
    )
  );
  return (
    <Section title={t.verdict} hint={canBeJudged && !item.verdict ? t.notJudged : undefined} actions={action}>
      {item?.status === "BROKEN" && (
        <Notice tone="bad" icon={CircleX}>
          {t.brokenItem}
        </Notice>
      )}
      {item?.judgeError && (
        <Notice tone="warn" icon={TriangleAlert}>
          {t.lastTry} {item.judgeError.message}
        </Notice>
      )}
      <Loaded live={live}>
        {({ rubrics }) =>
          item?.verdict && (
            <Card padded>
              <Summary item={item} verdict={item.verdict} />
              <Cautions item={item} verdict={item.verdict} />
              <Scores verdict={item.verdict} rubric={rubrics.find(({ kind }) => kind === item.kind)} />
              <Fixes fixes={item.verdict.fixes} fixAction={fixAction} />
              <Evidence evidence={item.verdict.evidence} />
            </Card>
          )
        }
      </Loaded>
    </Section>
  );
}

function Summary({ item, verdict }: { item: Item; verdict: Verdict }) {
  const { overall, grade, costUsd } = verdict;
  return (
    <div className={styles.summary}>
      <Ring
        size={52}
        segments={[{ tone: GRADE_TONES[grade], value: overall }]}
        total={5}
        label={t.gradeOf(grade, overall)}
      >
        {grade}
      </Ring>
      <div>
        <p>
          <strong>{t.outOfFive(overall)}</strong>
          <Change by={verdict.change} />
        </p>
        <Meta>
          <span>{verdict.model}</span>
          <Time at={verdict.createdAt} />
          <span>{t.rubric(verdict.rubricVersion)}</span>
          {!verdict.madeUp && <span>{costUsd === null ? t.unknownCost : formatCost(costUsd)}</span>}
          {verdict.judgeChanged && <span>{t.newJudge}</span>}
        </Meta>
      </div>
      <ScoreTrend item={item} />
    </div>
  );
}

function Cautions({ item, verdict: { madeUp, version, appeals } }: { item: Item; verdict: Verdict }) {
  return (
    <>
      {madeUp && <Notice icon={Info}>{t.madeUp}</Notice>}
      {version !== item.version && (
        <Notice tone="warn" icon={FileClock}>
          {t.outdated}
        </Notice>
      )}
      {appeals.length > 0 && (
        <Notice tone="bad" icon={TriangleAlert}>
          {t.appeals}
          {appeals.map(({ line, text }) => (
            <p key={line}>
              {t.line(line)}
              {ui.colon}
              <q>{printable(text)}</q>
            </p>
          ))}
        </Notice>
      )}
    </>
  );
}

function Scores({ verdict, rubric }: { verdict: Verdict; rubric?: Answer["rubrics"][number] }) {
  const lines = rubric?.version === verdict.rubricVersion ? rubric.lines : [];
  const leftOut = lines.filter(({ key }) => !verdict.scores.some((score) => score.key === key));
  return (
    <>
      <ul className={styles.lines} aria-label={t.score}>
        {verdict.scores.map(({ key, line, score, reason, byCode }) => (
          <li key={key}>
            <h3>
              {translated(line) ?? line} {byCode && <small className="faint">{t.byCode}</small>}
            </h3>
            <Bar segments={[{ value: score, tone: toneOf(score) }]} total={5} label={t.outOfFive(score)} />
            <b aria-hidden>{score}</b>
            <p>
              <Quoted text={reason} />
            </p>
          </li>
        ))}
      </ul>
      {leftOut.length > 0 && (
        <p className="faint">{t.leftOut(leftOut.map(({ title }) => translated(title) ?? title))}</p>
      )}
    </>
  );
}

function Fixes({ fixes, fixAction }: { fixes: string[]; fixAction?: FixAction }) {
  if (!fixes.length) return null;
  return (
    <div className={styles.part}>
      <h3>{t.fixes}</h3>
      <ol>
        {[...new Set(fixes)].map((fix) => (
          <li key={fix}>
            <Quoted text={fix} /> {fixAction?.(fix)}
          </li>
        ))}
      </ol>
    </div>
  );
}

function Evidence({ evidence }: Pick<Verdict, "evidence">) {
  const { slug } = useWorkspace();
  if (!evidence.length) return <p className={`${styles.part} faint`}>{t.noEvidence}</p>;
  return (
    <details className={styles.part}>
      <summary>{t.evidence(evidence.length)}</summary>
      <ul>
        {evidence.map(({ text, page, excerpt }, place) => (
          <li key={place}>
            {page ? (
              <Link href={paths.within(slug, page)} className={styles.link}>
                {printable(text)}
              </Link>
            ) : (
              printable(text)
            )}
            {excerpt && <pre>{printable(excerpt)}</pre>}
          </li>
        ))}
      </ul>
    </details>
  );
}
