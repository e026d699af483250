import { useMemo, useState } from "react";
import { printable } from "~/lib/text/printable";
import { Button } from "~/ui/Button";
import { t } from "~/ui/messages";
import styles from "./Diff.module.css";
import { type DiffLine, readDiff, revealed } from "./readDiff";

const LINES_AT_FIRST = 300;

/** A unified diff. Characters that draw nothing are spelt out, except in `prose`, where they are parts of emoji. */
export default function Diff({ diff, prose }: { diff: string; prose?: boolean }) {
  const lines = useMemo(() => readDiff(diff), [diff]);
  const [whole, setWhole] = useState(false);
  const shown = whole ? lines : lines.slice(0, LINES_AT_FIRST);
  return (
    <figure className={styles.diff} aria-label={t.diff}>
      <pre>
        {shown.map((line, index) => (
          <Line key={index} {...line} spell={prose ? printable : revealed} />
        ))}
      </pre>
      {shown.length < lines.length && (
        <Button onClick={() => setWhole(true)}>{t.showLines(lines.length - shown.length)}</Button>
      )}
    </figure>
  );
}

function Line({
  sign,
  text,
  number,
  changed: [start, end] = [0, 0],
  spell,
}: DiffLine & { spell: typeof revealed }) {
  if (sign === "@") return <span className={styles.gap} />;
  if (sign === "\\") return <span className={styles.remark}>{t.noFinalNewline}</span>;
  const Tag = sign === "+" ? "ins" : sign === "-" ? "del" : "span";
  return (
    <Tag className={styles.line} data-number={number} data-sign={sign === "-" ? "−" : sign}>
      {spell(text.slice(0, start))}
      {end > start && <mark>{spell(text.slice(start, end))}</mark>}
      {`${spell(text.slice(end))}\n`}
    </Tag>
  );
}
