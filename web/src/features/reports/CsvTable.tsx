import Papa from "papaparse";
import { useMemo } from "react";
import { printable } from "~/lib/text/printable";
import markdown from "~/ui/markdown/Markdown.module.css";
import { t } from "./messages";

const [MAX_ROWS, MAX_COLUMNS, MAX_CELL] = [500, 40, 2000];

function Cells({ row, Cell }: { row: string[]; Cell: "th" | "td" }) {
  return row
    .slice(0, MAX_COLUMNS)
    .map((cell, place) => (
      <Cell key={place}>{printable(cell.length > MAX_CELL ? `${cell.slice(0, MAX_CELL)}…` : cell)}</Cell>
    ));
}

export default function CsvTable({ text, label, isCut }: { text: string; label: string; isCut: boolean }) {
  const parsed = useMemo(() => Papa.parse<string[]>(text, { skipEmptyLines: "greedy" }).data, [text]);
  // The last row of a file that was cut is not whole.
  const [header = [], ...rows] = isCut ? parsed.slice(0, -1) : parsed;
  const shown = rows.slice(0, MAX_ROWS);
  const isPartial = isCut || rows.length > MAX_ROWS || parsed.some((row) => row.length > MAX_COLUMNS);
  return (
    <div className={markdown.markdown}>
      {isPartial && <p className="faint">{t.partOfTable(shown.length, MAX_COLUMNS)}</p>}
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll a wide table */}
      <div data-table tabIndex={0}>
        <table aria-label={label}>
          <thead>
            <tr>
              <Cells row={header} Cell="th" />
            </tr>
          </thead>
          <tbody>
            {shown.map((row, place) => (
              <tr key={place}>
                <Cells row={row} Cell="td" />
              </tr>
            ))}
          </tbody>
        </table>
      </div>
    </div>
  );
}
