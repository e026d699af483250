import { Eraser } from "lucide-react";
import { useEffect, useEffectEvent, useRef, useState } from "react";
import { ReadBy, ReceiptFields } from "~/features/feedback/ReadBy";
import { useWorkspace } from "~/features/workspaces/workspace";
import { graphql, mutate, type ResultOf } from "~/lib/graphql";
import { useHotkeys } from "~/lib/useHotkeys";
import { Button } from "~/ui/Button";
import { TextArea } from "~/ui/Field";
import { Meta } from "~/ui/Meta";
import { Time } from "~/ui/Time";
import { toastError } from "~/ui/toast";
import styles from "./Grading.module.css";
import { t } from "./messages";
import { GRADES, StarPicker } from "./Stars";

export const GradingFields = graphql(
  `
  fragment Grading on Report { id grade gradeNotes gradedAt gradedBy { name } gradeReceipt { ...Receipt } }
`,
  [ReceiptFields],
);

const Grade = graphql(`
  mutation GradeReport($input: ReportGradeInput!) {
    reportGrade(input: $input) { userErrors { field message } }
  }
`);

const Clear = graphql(`
  mutation ClearGrade($id: ID!) { reportGradeClear(id: $id) { userErrors { field message } } }
`);

type Props = { report: ResultOf<typeof GradingFields>; onGradedByKey?: () => void };

export function Grading({ report, onGradedByKey }: Props) {
  // Each holds what the reader chose or typed until the server has it, so a live update cannot wipe it.
  const [chosen, setChosen] = useState<number>();
  const [draft, setDraft] = useState<string>();
  const { slug } = useWorkspace();
  const saving = useRef(Promise.resolve());
  const grade = chosen ?? report.grade;

  async function send(grade: number) {
    try {
      await mutate(Grade, { input: { reportId: report.id, grade, notes: draft } });
      setDraft((typed) => (typed === draft ? undefined : typed));
    } catch (error) {
      toastError(error as Error);
    }
    setChosen((latest) => (latest === grade ? undefined : latest));
  }

  function save(grade: number) {
    setChosen(grade);
    // One at a time, so that the last key pressed is the grade that stays.
    saving.current = saving.current.then(() => send(grade));
    return saving.current;
  }

  // Closing the viewer must not lose what was typed.
  const saveDraft = useEffectEvent(() => draft !== undefined && grade && save(grade));
  useEffect(() => () => void saveDraft(), []);

  function gradeByKey(star: number) {
    void save(star);
    // Whoever changes a grade came back to this report, and stays on it.
    if (!grade) onGradedByKey?.();
  }

  useHotkeys(Object.fromEntries(GRADES.map((star) => [star, () => gradeByKey(star)])), { inDialog: true });

  async function clear() {
    setDraft(undefined);
    await saving.current;
    await mutate(Clear, { id: report.id });
  }

  return (
    <section className={styles.grading} aria-label={t.grade}>
      <div className={styles.stars}>
        <StarPicker grade={grade} onChange={save} />
        {report.grade && <Button variant="quiet" icon={Eraser} label={t.clearGrade} onClick={clear} />}
        <p className="faint">
          {report.gradedBy && report.gradedAt ? (
            <>
              {t.gradedBy(report.gradedBy.name)} · <Time at={report.gradedAt} />
            </>
          ) : draft ? (
            t.gradeFirst
          ) : (
            t.gradeHint
          )}
        </p>
        {report.grade && (
          <Meta>
            <ReadBy receipt={report.gradeReceipt} slug={slug} />
          </Meta>
        )}
      </div>
      <div className={styles.notes}>
        <TextArea
          rows={1}
          aria-label={t.notes}
          placeholder={t.notesHint}
          maxLength={4000}
          value={draft ?? report.gradeNotes ?? ""}
          onChange={(event) => setDraft(event.target.value)}
        />
        {draft !== undefined && grade && (
          <Button variant="primary" onClick={() => save(grade)}>
            {t.saveNotes}
          </Button>
        )}
      </div>
    </section>
  );
}
