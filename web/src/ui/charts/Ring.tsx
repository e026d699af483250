import type { ReactNode } from "react";
import type { Tone } from "../Badge";
import styles from "./charts.module.css";
import { shares } from "./scale";

export type Segment = { value: number; tone: Tone };

type Props = {
  segments: Segment[];
  /** What it shows, in words: its text alternative and its tooltip. */
  label: string;
  size: number;
  /** What a full ring stands for. The segments' sum by default. */
  total?: number;
  /** Stands in the middle. */
  children?: ReactNode;
};

export function Ring({ segments, label, size, total, children }: Props) {
  const strokeWidth = Math.max(4, size / 14);
  const circle = { cx: size / 2, cy: size / 2, r: (size - strokeWidth) / 2, strokeWidth, pathLength: 1 };
  const arcs = shares(
    segments.map(({ value }) => value),
    total,
  );
  return (
    <span className={styles.ring} role="img" aria-label={label} title={label}>
      <svg width={size} height={size} aria-hidden>
        <circle {...circle} className={styles.track} />
        {arcs.map(({ start, size: share }, index) => (
          <circle
            {...circle}
            key={segments[index]?.tone}
            data-tone={segments[index]?.tone}
            strokeDasharray={`${share} 1`}
            strokeDashoffset={-start}
          />
        ))}
      </svg>
      <span style={{ fontSize: size / 4 }}>{children}</span>
    </span>
  );
}
