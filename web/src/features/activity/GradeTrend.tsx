import type { CSSProperties } from "react";
import { t as reports } from "~/features/reports/messages";
import { formatTenths, formatUtcDay } from "~/lib/i18n";
import styles from "./Activity.module.css";
import { t } from "./messages";

type Week = { start: string; gradedCount: number; averageGrade: number | null };

/** A column a week, always out of five. A week with no grades has none, which is not a zero. */
export function GradeTrend({ weeks }: { weeks: Week[] }) {
  return (
    <ol className={styles.trend}>
      {weeks.map(({ start, gradedCount, averageGrade }) => {
        const day = formatUtcDay(start);
        const words = averageGrade
          ? t.week(day, reports.outOfFive(averageGrade), gradedCount)
          : t.ungradedWeek(day);
        return (
          <li key={start} title={words} style={{ "--grade": averageGrade ?? 0 } as CSSProperties}>
            <span className="visually-hidden">{words}</span>
            <b aria-hidden>{averageGrade ? formatTenths(averageGrade) : "–"}</b>
            <i />
            <small aria-hidden>{day}</small>
          </li>
        );
      })}
    </ol>
  );
}
