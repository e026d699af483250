import { type PointerEvent, useState } from "react";
import { formatCompact, formatNumber } from "~/lib/i18n";
import type { Tone } from "../Badge";
import { t } from "../messages";
import styles from "./charts.module.css";
import { linePath, roundCeiling, shares } from "./scale";

type Series = { label: string; tone: Tone; values: (number | null)[]; format?: (value: number) => string };

type Props = {
  label: string;
  /** The name of each column, such as its day. */
  names: string[];
  /** Counts, from the bottom up. */
  stacks: Series[];
  /** Drawn over the columns, on an axis of its own. */
  line?: Series;
};

const valueAt = ({ values, format = formatNumber }: Series, index: number) => {
  const value = values[index] ?? null;
  return value === null ? t.unknown : format(value);
};

/** Stacked columns. Its text alternative is a table of the same figures. */
export function Columns({ label, names, stacks, line }: Props) {
  const [pointed, setPointed] = useState<number>();
  const columns = names.map((_, index) => stacks.map(({ values }) => values[index] ?? 0));
  const top = roundCeiling(
    Math.max(2, ...columns.map((parts) => parts.reduce((sum, part) => sum + part, 0))),
  );
  const lineTop = roundCeiling(Math.max(0, ...(line?.values.map((value) => value ?? 0) ?? [])));
  const series = line ? [...stacks, line] : stacks;

  function point({ clientX, currentTarget }: PointerEvent) {
    const { left, width } = currentTarget.getBoundingClientRect();
    setPointed(
      Math.min(names.length - 1, Math.max(0, Math.floor(((clientX - left) / width) * names.length))),
    );
  }

  return (
    <figure className={styles.columns} aria-label={label}>
      <Axis top={top} format={formatCompact} />
      <div
        className={styles.plot}
        onPointerMove={point}
        onPointerDown={point}
        onPointerLeave={() => setPointed(undefined)}
        aria-hidden
      >
        <svg viewBox={`0 0 ${names.length} 100`} preserveAspectRatio="none" aria-hidden>
          <path className={styles.grid} d={[0, 50, 100].map((y) => `M0 ${y}H${names.length}`).join("")} />
          {pointed !== undefined && <rect className={styles.pointed} x={pointed} width={1} height={100} />}
          {columns.map((parts, index) =>
            shares(parts, top).map(({ start, size }, layer) => (
              <rect
                key={`${names[index]} ${stacks[layer]?.label}`}
                data-tone={stacks[layer]?.tone}
                x={index + 0.18}
                width={0.64}
                y={100 * (1 - start - size)}
                height={100 * size}
              />
            )),
          )}
          {line && (
            <path
              className={styles.line}
              data-tone={line.tone}
              d={linePath(
                line.values,
                (index) => index + 0.5,
                (value) => 100 * (1 - value / lineTop),
              )}
            />
          )}
        </svg>
        {pointed !== undefined && (
          <div className={styles.tooltip} data-side={pointed < names.length / 2 ? "end" : "start"}>
            <strong>{names[pointed]}</strong>
            {series.map((each) => (
              <span key={each.label} className={styles.key} data-tone={each.tone} data-line={each === line}>
                {each.label} <b>{valueAt(each, pointed)}</b>
              </span>
            ))}
          </div>
        )}
      </div>
      {line && <Axis top={lineTop} format={line.format ?? formatCompact} />}
      <div className={styles.names} aria-hidden>
        <span>{names[0]}</span>
        <span>{names.at(-1)}</span>
      </div>
      <div className={styles.legend} aria-hidden>
        {series.map((each) => (
          <span key={each.label} className={styles.key} data-tone={each.tone} data-line={each === line}>
            {each.label}
          </span>
        ))}
      </div>
      <FigureTable label={label} names={names} series={series} />
    </figure>
  );
}

function Axis({ top, format }: { top: number; format: (value: number) => string }) {
  return (
    <div className={styles.axis} aria-hidden>
      {[top, top / 2, 0].map((value) => (
        <span key={value}>{format(value)}</span>
      ))}
    </div>
  );
}

function FigureTable({ label, names, series }: { label: string; names: string[]; series: Series[] }) {
  return (
    <div className="visually-hidden">
      <table>
        <thead>
          <tr>
            {[label, ...series.map((each) => each.label)].map((heading) => (
              <th key={heading} scope="col">
                {heading}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {names.map((name, index) => (
            <tr key={name}>
              <th scope="row">{name}</th>
              {series.map((each) => (
                <td key={each.label}>{valueAt(each, index)}</td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}
