import { useMemo, useState } from "react";
import { printable } from "~/lib/text/printable";
import { t } from "./messages";
import styles from "./PlainText.module.css";

const CHARACTERS_A_LINE = 130;
const MORE_CHARACTERS = 50_000;

/** An agent's text as it was written. It is folded after `lines`, and unfolds a bounded amount at a time. */
export function PlainText({ text, lines = 12, mono }: { text: string; lines?: number; mono?: boolean }) {
  const [unfolded, setUnfolded] = useState(0);
  const whole = useMemo(() => printable(text).trimEnd(), [text]);
  const folded = whole
    .slice(0, lines * CHARACTERS_A_LINE)
    .split("\n", lines)
    .join("\n");
  const shown = whole.slice(0, folded.length + unfolded);
  const hasMore = shown.length < whole.length;

  return (
    <div className={styles.text} data-mono={mono}>
      {shown}
      {hasMore && "…"}
      {(hasMore || unfolded > 0) && (
        <button type="button" onClick={() => setUnfolded(hasMore ? unfolded + MORE_CHARACTERS : 0)}>
          {hasMore ? t.showMore : t.showLess}
        </button>
      )}
    </div>
  );
}
