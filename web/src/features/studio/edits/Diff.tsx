import { useMemo, useState } from "react";
import { Button } from "~/ui/Button";
import styles from "./Diff.module.css";
import { t } from "./messages";
import { type DiffLine, readDiff, revealed } from "./readDiff";

const LINES_AT_FIRST = 300;

export default function Diff({ diff }: { diff: string }) {
  const lines = useMemo(() => readDiff(diff), [diff]);
  const [whole, setWhole] = useState(false);
  const shown = whole ? lines : lines.slice(0, LINES_AT_FIRST);
  return (
    <figure className={styles.diff} aria-label={t.diff}>
      <pre>
        {shown.map((line, index) => (
          <Line key={index} {...line} />
        ))}
      </pre>
      {shown.length < lines.length && (
        <Button onClick={() => setWhole(true)}>{t.showAll(lines.length - shown.length)}</Button>
      )}
    </figure>
  );
}

function Line({ sign, text, number, changed: [start, end] = [0, 0] }: DiffLine) {
  if (sign === "@") return <span className={styles.gap} />;
  if (sign === "\\") return <span className={styles.remark}>{t.noFinalNewline}</span>;
  const Tag = sign === "+" ? "ins" : sign === "-" ? "del" : "span";
  return (
    <Tag className={styles.line} data-number={number} data-sign={sign === "-" ? "−" : sign}>
      {revealed(text.slice(0, start))}
      {end > start && <mark>{revealed(text.slice(start, end))}</mark>}
      {`${revealed(text.slice(end))}\n`}
    </Tag>
  );
}
