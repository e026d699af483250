import { Plus, X } from "lucide-react";
import { useState } from "react";
import { graphql, mutate, type ResultOf } from "~/lib/graphql";
import { Button } from "~/ui/Button";
import { Checkboxes } from "~/ui/Checkboxes";
import { Field } from "~/ui/Field";
import { Form } from "~/ui/Form";
import { TimeZoneField } from "~/ui/TimeZoneField";
import { toast } from "~/ui/toast";
import { t } from "./messages";
import styles from "./Routine.module.css";
import { SchedulePreview } from "./SchedulePreview";

export const RoutineFields = graphql(`
  fragment Routine on Routine {
    schedule timezone graceSeconds maxDurationSeconds nextDueAt
    requiresReport requiresAttachment requiredSections metricBounds { name min max }
  }
`);

const SetRoutine = graphql(`
  mutation SetRoutine($input: RoutineSetInput!) {
    routineSet(input: $input) { userErrors { field message } }
  }
`);

type Props = { agentId: string; routine: ResultOf<typeof RoutineFields> | null };

const minutes = (seconds: number) => Number((seconds / 60).toFixed(3));
const seconds = (minutes: string) => Math.round(Number(minutes) * 60);
const optional = (number: string) => (number ? Number(number) : null);
const NUMBER = { type: "number", step: "any" };

export function RoutineForm({ agentId, routine }: Props) {
  const [schedule, setSchedule] = useState(routine?.schedule ?? "");
  const [timezone, setTimezone] = useState(
    routine?.timezone ?? Intl.DateTimeFormat().resolvedOptions().timeZone,
  );
  const [bounds, setBounds] = useState(
    (routine?.metricBounds ?? []).map((bound, key) => ({ ...bound, key })),
  );

  async function save(value: (name: string) => string, form: HTMLFormElement) {
    const delivers = new FormData(form).getAll("delivers");
    const input = {
      agentId,
      schedule,
      timezone,
      graceSeconds: seconds(value("graceSeconds")),
      maxDurationSeconds: seconds(value("maxDurationSeconds")),
      requiresReport: delivers.includes("report"),
      requiresAttachment: delivers.includes("attachment"),
      requiredSections: value("requiredSections")
        .split(",")
        .filter((name) => name.trim()),
      metricBounds: bounds.map(({ key }) => ({
        name: value(`name ${key}`),
        min: optional(value(`min ${key}`)),
        max: optional(value(`max ${key}`)),
      })),
    };
    await mutate(SetRoutine, { input });
    toast(t.saved);
  }

  const addBound = () =>
    setBounds([...bounds, { name: "", min: null, max: null, key: (bounds.at(-1)?.key ?? 0) + 1 }]);

  return (
    <Form submit={t.save} onSubmit={save}>
      <div className={styles.pair}>
        <Field
          label={t.schedule}
          name="schedule"
          hint={t.scheduleHint}
          value={schedule}
          onChange={(event) => setSchedule(event.target.value)}
        />
        <TimeZoneField
          label={t.timezone}
          value={timezone}
          onChange={(event) => setTimezone(event.target.value)}
        />
      </div>
      {schedule.trim() && <SchedulePreview schedule={schedule} timezone={timezone} />}
      <div className={styles.pair}>
        <Field
          label={t.grace}
          name="graceSeconds"
          hint={t.graceHint}
          {...NUMBER}
          min={0}
          defaultValue={minutes(routine?.graceSeconds ?? 600)}
        />
        <Field
          label={t.longest}
          name="maxDurationSeconds"
          hint={t.longestHint}
          {...NUMBER}
          min={0}
          defaultValue={minutes(routine?.maxDurationSeconds ?? 86_400)}
        />
      </div>
      <div className={styles.pair}>
        <Checkboxes
          label={t.mustDeliver}
          name="delivers"
          options={[
            { value: "report", label: t.ownReport, checked: routine?.requiresReport },
            { value: "attachment", label: t.attachment, checked: routine?.requiresAttachment },
          ]}
        />
        <Field
          label={t.sections}
          name="requiredSections"
          hint={t.sectionsHint}
          placeholder={t.sectionsExample}
          required={false}
          defaultValue={routine?.requiredSections.join(", ")}
        />
      </div>
      {bounds.map(({ key, name, min, max }) => (
        <div key={key} className={styles.bound}>
          <Field label={t.metric} name={`name ${key}`} defaultValue={name} />
          <Field label={t.least} name={`min ${key}`} {...NUMBER} required={false} defaultValue={min ?? ""} />
          <Field label={t.most} name={`max ${key}`} {...NUMBER} required={false} defaultValue={max ?? ""} />
          <Button
            variant="quiet"
            icon={X}
            label={t.removeBound}
            onClick={() => setBounds(bounds.filter((bound) => bound.key !== key))}
          />
        </div>
      ))}
      <div>
        <Button variant="quiet" icon={Plus} onClick={addBound}>
          {t.addBound}
        </Button>
      </div>
    </Form>
  );
}
