import { useEffect, useState } from "react";
import { ApiError, graphql, query, type ResultOf } from "~/lib/graphql";
import { formatLocale } from "~/lib/i18n/locale";
import { t } from "./messages";
import styles from "./Routine.module.css";

const Preview = graphql(`
  query SchedulePreview($schedule: String!, $timezone: String) {
    schedulePreview(schedule: $schedule, timezone: $timezone) { times userErrors { field message } }
  }
`);

const TYPING_PAUSE_MS = 200;

/** The next times of a schedule as it is typed, on the clock of its own zone. */
export function SchedulePreview({ schedule, timezone }: { schedule: string; timezone: string }) {
  const [shown, setShown] = useState<ResultOf<typeof Preview>["schedulePreview"] & { timezone: string }>();
  useEffect(() => {
    let isCurrent = true;
    const timer = setTimeout(async () => {
      const answer = await query(Preview, { schedule, timezone }).catch(() => undefined);
      if (isCurrent) setShown(answer && { ...answer.schedulePreview, timezone });
    }, TYPING_PAUSE_MS);
    return () => {
      isCurrent = false;
      clearTimeout(timer);
    };
  }, [schedule, timezone]);

  const [refusal] = shown?.userErrors ?? [];
  return (
    <output className={styles.preview} aria-label={t.nextTimes}>
      {refusal && new ApiError(refusal).message.replaceAll("`", "")}
      {shown && !refusal && <strong>{t.nextTimes}</strong>}
      {shown?.times.map((time) => (
        <time key={time} dateTime={time}>
          {onTheClock(time, shown.timezone)}
        </time>
      ))}
    </output>
  );
}

function onTheClock(time: string, timeZone: string) {
  const parts = {
    weekday: "short",
    month: "short",
    day: "numeric",
    hour: "numeric",
    minute: "2-digit",
  } as const;
  try {
    return new Date(time).toLocaleString(formatLocale, { ...parts, timeZone: timeZone.trim() });
  } catch {
    // The server may know a zone that this browser does not.
    return new Date(time).toLocaleString(formatLocale, { ...parts, timeZoneName: "short" });
  }
}
