import { createContext, type ReactNode, type SubmitEvent, useState } from "react";
import { ApiError } from "~/lib/graphql";
import { Button } from "./Button";
import styles from "./Form.module.css";
import { t } from "./messages";

/** The refusal that belongs beside one of the form's fields. */
export const FieldRefusal = createContext<{ field?: string; message: string } | null>(null);

type Props = {
  /** `value` reads a field by its name. Name fields as the API does, and its refusals appear beside them. */
  onSubmit: (value: (name: string) => string, form: HTMLFormElement) => Promise<unknown>;
  submit: string;
  variant?: "primary" | "plain" | "danger";
  layout?: "stacked" | "inline" | "wide";
  onCancel?: () => void;
  children?: ReactNode;
};

export function Form({
  onSubmit,
  submit,
  variant = "primary",
  layout = "stacked",
  onCancel,
  children,
}: Props) {
  const [busy, setBusy] = useState(false);
  const [refusal, setRefusal] = useState<{ field?: string; message: string } | null>(null);

  async function send(event: SubmitEvent<HTMLFormElement>) {
    event.preventDefault();
    if (busy) return;
    const form = event.currentTarget;
    const values = new FormData(form);
    setBusy(true);
    setRefusal(null);
    try {
      await onSubmit((name) => String(values.get(name) ?? ""), form);
    } catch (error) {
      const field = error instanceof ApiError && error.field ? form.elements.namedItem(error.field) : null;
      const input = field instanceof HTMLInputElement ? field : undefined;
      setRefusal({ field: input?.name, message: (error as Error).message });
      input?.focus();
    } finally {
      setBusy(false);
    }
  }

  return (
    <form className={styles.form} data-layout={layout} onSubmit={send}>
      <FieldRefusal value={refusal}>{children}</FieldRefusal>
      {refusal && !refusal.field && (
        <p role="alert" className={styles.refusal}>
          {refusal.message}
        </p>
      )}
      <div className={styles.actions}>
        {onCancel && (
          <Button variant="quiet" onClick={onCancel}>
            {t.cancel}
          </Button>
        )}
        <Button type="submit" variant={variant} busy={busy}>
          {submit}
        </Button>
      </div>
    </form>
  );
}

/** Fields side by side, as many as fit. */
export const Fields = ({ children }: { children: ReactNode }) => (
  <div className={styles.fields}>{children}</div>
);
