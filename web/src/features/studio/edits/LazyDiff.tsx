import { type ReactNode, useState } from "react";
import { lazy } from "~/lib/lazy";
import { Skeleton } from "~/ui/Skeleton";
import styles from "./Edits.module.css";

export const Diff = lazy(() => import("~/ui/diff/Diff"), <Skeleton rows={2} />);

/** Renders what it holds only once it is opened. */
export function Folded({ summary, children }: { summary: ReactNode; children: ReactNode }) {
  const [open, setOpen] = useState(false);
  return (
    <details className={styles.folded} onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary>{summary}</summary>
      {open && children}
    </details>
  );
}
