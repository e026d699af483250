import styles from "./charts.module.css";
import type { Segment } from "./Ring";
import { shares } from "./scale";

/** One horizontal bar, as wide as its room. `total` is what a full one stands for. */
export function Bar({ segments, label, total }: { segments: Segment[]; label: string; total?: number }) {
  const parts = shares(
    segments.map(({ value }) => value),
    total,
  );
  return (
    <svg className={styles.bar} viewBox="0 0 1 1" preserveAspectRatio="none" role="img">
      <title>{label}</title>
      {parts.map(({ start, size }, index) => (
        <rect
          key={segments[index]?.tone}
          data-tone={segments[index]?.tone}
          x={start}
          width={size}
          height={1}
        />
      ))}
    </svg>
  );
}
