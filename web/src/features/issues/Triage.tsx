import { Check, MessageSquareText, X } from "lucide-react";
import { useEffect, useState } from "react";
import { useHotkeys } from "~/lib/useHotkeys";
import { Button } from "~/ui/Button";
import { toastError } from "~/ui/toast";
import { focusedIssueIds } from "./focus";
import { t } from "./messages";
import { NoteDialog } from "./NoteDialog";
import { resolveIssues, select, selection, undoLast } from "./resolving";
import styles from "./Triage.module.css";

/** The keys, and the bar for a selection, of a page whose cards show these open issues. */
export function Triage({ openIds }: { openIds: string[] }) {
  const selected = selection.useValue().filter((id) => openIds.includes(id));
  const [noting, setNoting] = useState<string[]>([]);
  const targets = () => (selected.length ? selected : focusedIssueIds());
  const clear = () => selection.set([]);
  useEffect(() => clear, []);

  function toggle() {
    const ids = focusedIssueIds();
    select(ids, !ids.every((id) => selected.includes(id)));
  }

  useHotkeys(
    {
      e: () => resolveIssues(targets()).catch(toastError),
      n: () => setNoting(targets()),
      x: toggle,
      z: () => undoLast().catch(toastError),
      ...(selected.length > 0 && { Escape: clear }),
    },
    { repeats: false },
  );

  return (
    <>
      {selected.length > 0 && (
        <section className={styles.bar} aria-label={t.selection}>
          <strong role="status">{t.selected(selected.length)}</strong>
          {selected.length < openIds.length && (
            <Button variant="quiet" onClick={() => select(openIds, true)}>
              {t.selectAll}
            </Button>
          )}
          <Button icon={MessageSquareText} label={t.resolveWithNote} onClick={() => setNoting(selected)} />
          <Button variant="primary" icon={Check} onClick={() => resolveIssues(selected)}>
            {t.resolve}
          </Button>
          <Button variant="quiet" icon={X} label={t.clearSelection} onClick={clear} />
        </section>
      )}
      {noting.length > 0 && <NoteDialog ids={noting} onClose={() => setNoting([])} />}
    </>
  );
}
