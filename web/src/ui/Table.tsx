import type { ReactNode } from "react";
import styles from "./Table.module.css";

export type TableColumn<Row> = { heading: string; cell: (row: Row) => ReactNode; figure?: boolean };

type Props<Row> = {
  label: string;
  rows: readonly Row[];
  keyOf: (row: Row) => string;
  /** The first names the row. A `data-row` link in it is reached by j and k. */
  columns: TableColumn<Row>[];
};

/** Figures in columns. Where room is short it scrolls sideways. */
export function Table<Row>({ label, rows, keyOf, columns: [first, ...others] }: Props<Row>) {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it
    <div className={styles.scroller} tabIndex={0}>
      <table aria-label={label}>
        <thead>
          <tr>
            <th scope="col">{first?.heading}</th>
            {others.map(({ heading, figure }) => (
              <th key={heading} scope="col" data-figure={figure}>
                {heading}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map((row) => (
            <tr key={keyOf(row)}>
              <th scope="row">{first?.cell(row)}</th>
              {others.map(({ heading, cell, figure }) => (
                <td key={heading} data-figure={figure}>
                  {cell(row) ?? "–"}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}
