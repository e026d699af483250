import { t } from "./messages";
import styles from "./Skeleton.module.css";

const WIDTHS = [46, 62, 38, 54, 30, 49];

export function Skeleton({ rows = WIDTHS.length }: { rows?: number }) {
  return (
    <div className={styles.skeleton} role="progressbar" aria-label={t.loading}>
      {WIDTHS.slice(0, rows).map((width) => (
        <div key={width} style={{ width: `${width}%` }} />
      ))}
    </div>
  );
}
