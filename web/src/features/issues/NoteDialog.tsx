import type { KeyboardEvent } from "react";
import { flushSync } from "react-dom";
import { Dialog } from "~/ui/Dialog";
import { TextArea } from "~/ui/Field";
import { Form } from "~/ui/Form";
import { rowPast } from "./focus";
import { t } from "./messages";
import { resolveIssues } from "./resolving";

type Props = { ids: string[]; onClose: () => void };

function submitOnEnter({ key, ctrlKey, metaKey, currentTarget }: KeyboardEvent<HTMLTextAreaElement>) {
  if (key === "Enter" && (ctrlKey || metaKey)) currentTarget.form?.requestSubmit();
}

export function NoteDialog({ ids, onClose }: Props) {
  async function resolve(value: (name: string) => string) {
    const next = rowPast(ids);
    await resolveIssues(ids, value("note"));
    // The page takes no focus until the dialog has gone.
    flushSync(onClose);
    next?.focus();
  }

  return (
    <Dialog title={t.resolveWithNote} onClose={onClose}>
      <p>{t.noteHint}</p>
      <Form submit={t.resolve} onCancel={onClose} onSubmit={resolve}>
        <TextArea
          name="note"
          aria-label={t.note}
          rows={4}
          maxLength={4000}
          data-autofocus
          onKeyDown={submitOnEnter}
        />
      </Form>
    </Dialog>
  );
}
