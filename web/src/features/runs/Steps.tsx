import { ArrowDownToLine } from "lucide-react";
import { useMemo, useState } from "react";
import { useUrlFilters } from "~/lib/useUrlFilters";
import { Button } from "~/ui/Button";
import { Loaded } from "~/ui/Loaded";
import { Card, Section } from "~/ui/Page";
import { UrlFilter } from "~/ui/UrlFilter";
import { WhenNear } from "~/ui/WhenNear";
import { t } from "./messages";
import { StepRow } from "./StepRow";
import styles from "./Steps.module.css";
import { outline } from "./transcript";
import { useFollowing } from "./useFollowing";
import { type Step, useSteps, useTexts } from "./useSteps";

type Run = { id: string; status: string; startedAt: string; stepCount: number };
type Rows = { step: Step; depth: number }[];

const ROWS_A_BLOCK = 50;
const ROW_HEIGHT = 39;

export function Steps({ run }: { run: Run }) {
  const live = useSteps(run.id);
  const { list, follow } = useFollowing(run.status === "RUNNING");
  const only = useUrlFilters().choice("steps", t.stepFilters);
  const steps = live.data?.steps;
  const blocks = useMemo(() => {
    const rows = outline(steps ?? []).filter(
      ({ step }) => !only || (only === "FAILED" ? step.failed : step.kind === only),
    );
    const count = Math.ceil(rows.length / ROWS_A_BLOCK);
    return Array.from({ length: count }, (_, place) =>
      rows.slice(place * ROWS_A_BLOCK, (place + 1) * ROWS_A_BLOCK),
    );
  }, [steps, only]);

  const ended = run.stepCount > 0 ? t.stepsDropped : t.noSteps;
  const none = only ? t.noSuchSteps : run.status === "RUNNING" ? t.noStepsYet : ended;
  const actions = run.stepCount > 1 && (
    <div className={styles.actions}>
      <span className="faint">{t.stepCount(run.stepCount)}</span>
      <UrlFilter name="steps" label={t.stepsToShow} any={t.allSteps} options={t.stepFilters} />
      {run.stepCount > 10 && <Button icon={ArrowDownToLine} label={t.toTheEnd} onClick={follow} />}
    </div>
  );
  return (
    <Section title={t.steps} actions={actions}>
      <Card>
        <div ref={list} className={styles.blocks}>
          <Loaded live={live}>
            {({ hasMore }) =>
              blocks.length === 0 ? (
                <p className={styles.none}>{hasMore ? t.readingSteps : none}</p>
              ) : (
                blocks.map((rows, place) => <Block key={place} run={run} rows={rows} isFirst={place === 0} />)
              )
            }
          </Loaded>
        </div>
      </Card>
    </Section>
  );
}

/** Until the reader scrolls near, a block is only the room that it will take. */
function Block({ run, rows, isFirst }: { run: Run; rows: Rows; isFirst: boolean }) {
  const [isNear, setNear] = useState(isFirst);
  const texts = useTexts(run.id, isNear ? rows.map(({ step }) => step) : []);
  const height = rows.length * ROW_HEIGHT;
  if (!isNear) return <WhenNear onNear={() => setNear(true)} height={height} />;
  return (
    <ul aria-label={t.steps} className={styles.block} style={{ containIntrinsicHeight: `auto ${height}px` }}>
      {rows.map(({ step, depth }) => (
        <StepRow key={step.seq} step={step} depth={depth} texts={texts.get(step.seq)} since={run.startedAt} />
      ))}
    </ul>
  );
}
