import { type ComponentProps, use, useId } from "react";
import styles from "./Field.module.css";
import { FieldRefusal } from "./Form";
import { Select } from "./Select";

type Labelled = { label: string; name: string; hint?: string };

/** A labelled input of a `Form`. It is required unless told otherwise. */
export function Field({ label, hint, ...input }: Labelled & ComponentProps<"input">) {
  const id = useId();
  const refusal = use(FieldRefusal);
  const problem = refusal?.field === input.name ? refusal.message : undefined;
  const note = problem ?? hint;
  return (
    <div className={styles.field}>
      <label htmlFor={id}>{label}</label>
      <input
        id={id}
        className={styles.input}
        required
        autoComplete="off"
        aria-invalid={Boolean(problem)}
        aria-describedby={note && `${id}-note`}
        {...input}
      />
      {note && (
        <p id={`${id}-note`} role={problem && "alert"} data-tone={problem ? "bad" : "neutral"}>
          {note}
        </p>
      )}
    </div>
  );
}

export function SelectField({ label, hint, ...select }: Labelled & ComponentProps<typeof Select>) {
  const id = useId();
  return (
    <div className={styles.field}>
      <label htmlFor={id}>{label}</label>
      <Select id={id} aria-describedby={hint && `${id}-note`} {...select} />
      {hint && (
        <p id={`${id}-note`} data-tone="neutral">
          {hint}
        </p>
      )}
    </div>
  );
}

export const Input = (props: ComponentProps<"input">) => <input className={styles.input} {...props} />;
export const TextArea = (props: ComponentProps<"textarea">) => (
  <textarea className={styles.input} {...props} />
);
