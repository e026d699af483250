import type { Tone } from "../Badge";
import styles from "./charts.module.css";
import { linePath } from "./scale";

const [WIDTH, HEIGHT, EDGE] = [88, 20, 2];

type Props = {
  /** Oldest first. Null is unknown, and leaves a gap. */
  values: readonly (number | null)[];
  /** What it shows, in words: its text alternative and its tooltip. */
  label: string;
  tone?: Tone;
  /** From zero to the largest value by default. */
  range?: [number, number];
  /** The places of the values that get a tick, as where something changed. */
  marks?: number[];
  /** A bar for each value in place of a line, which suits counts. */
  bars?: boolean;
};

export function Sparkline({ values, label, tone = "info", range, marks = [], bars }: Props) {
  const [low, high] = range ?? [0, Math.max(...values.map((value) => value ?? 0))];
  const x = (index: number) => EDGE + ((WIDTH - 2 * EDGE) * index) / Math.max(1, values.length - 1);
  const y = (value: number) => HEIGHT - EDGE - ((HEIGHT - 2 * EDGE) * (value - low)) / (high - low || 1);
  return (
    <svg className={styles.sparkline} width={WIDTH} height={HEIGHT} data-tone={tone} role="img">
      <title>{label}</title>
      <path className={styles.marks} d={marks.map((index) => `M${x(index)} 0V${HEIGHT}`).join("")} />
      {bars ? (
        <>
          <path className={styles.grid} d={`M0 ${y(low) + 0.5}H${WIDTH}`} />
          <path
            className={styles.bars}
            d={values.map((value, index) => (value ? `M${x(index)} ${y(low)}V${y(value)}` : "")).join("")}
          />
        </>
      ) : (
        <path className={styles.line} d={linePath(values, x, y)} />
      )}
    </svg>
  );
}
