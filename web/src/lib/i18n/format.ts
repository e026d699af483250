import { formatLocale, locale } from "./locale";

/** A formatter takes milliseconds to make, and the first paint needs few of them. */
function onFirstUse<Value>(make: () => { format: (value: Value) => string }) {
  let formatter: ReturnType<typeof make> | undefined;
  return (value: Value) => {
    formatter ??= make();
    return formatter.format(value);
  };
}

const numberFormat = (options: Intl.NumberFormatOptions) =>
  onFirstUse<number>(() => new Intl.NumberFormat(formatLocale, options));
const dateFormat = (options: Intl.DateTimeFormatOptions) => {
  const format = onFirstUse<Date>(() => new Intl.DateTimeFormat(formatLocale, options));
  return (iso: string) => format(new Date(iso));
};

export const formatNumber = numberFormat({
  maximumFractionDigits: 2,
  maximumSignificantDigits: 3,
  roundingPriority: "morePrecision",
});
export const formatTenths = numberFormat({ minimumFractionDigits: 1, maximumFractionDigits: 1 });
export const formatCompact = numberFormat({ notation: "compact", maximumFractionDigits: 1 });
export const formatDate = dateFormat({ dateStyle: "medium" });
export const formatDateTime = dateFormat({ dateStyle: "medium", timeStyle: "short" });
export const formatUtcDay = dateFormat({ month: "short", day: "numeric", timeZone: "UTC" });
export const formatDay = dateFormat({ month: "short", day: "numeric" });

export const formatList = onFirstUse<string[]>(() => new Intl.ListFormat(formatLocale, { style: "narrow" }));

const percent = numberFormat({ style: "percent" });

/** Of a share from 0 to 1. Only all reads as 100%, and only none as 0%. */
export const formatPercent = (share: number) =>
  percent(share > 0 && share < 1 ? Math.min(0.99, Math.max(0.01, share)) : share);

const dollars = numberFormat({ style: "currency", currency: "USD" });
const smallChange = numberFormat({ style: "currency", currency: "USD", maximumSignificantDigits: 2 });

/** A run often costs less than a cent, and must not read as free. */
export const formatCost = (usd: number) => (usd > 0 && usd < 0.01 ? smallChange(usd) : dollars(usd));

// Other languages have narrow forms that read badly: "-3 h" is French for "3h ago".
const brief = locale === "en-US" ? "narrow" : "short";

const unit = (name: string, maximumFractionDigits = 0) =>
  numberFormat({ style: "unit", unit: name, unitDisplay: brief, maximumFractionDigits });
const [inMilliseconds, inSeconds] = [unit("millisecond"), unit("second", 1)];
const [inMinutes, inHours] = [unit("minute"), unit("hour")];

const BYTE_UNITS = ["byte", "kilobyte", "megabyte", "gigabyte", "terabyte"];

/** In steps of 1,024, as the limits are. */
export function formatBytes(bytes: number) {
  const step = Math.min(Math.floor(Math.log2(bytes || 1) / 10), BYTE_UNITS.length - 1);
  const unitDisplay = step ? "short" : "long";
  return numberFormat({ style: "unit", unit: BYTE_UNITS[step], unitDisplay, maximumFractionDigits: 1 })(
    bytes / 1024 ** step,
  );
}

export function formatDuration(milliseconds: number) {
  if (milliseconds < 1000) return inMilliseconds(Math.max(0, milliseconds));
  if (milliseconds < 10_000) return inSeconds(milliseconds / 1000);
  const seconds = Math.round(milliseconds / 1000);
  const minutes = Math.floor(seconds / 60);
  if (minutes === 0) return inSeconds(seconds);
  if (minutes < 60) return `${inMinutes(minutes)} ${inSeconds(seconds % 60)}`;
  return `${inHours(Math.floor(minutes / 60))} ${inMinutes(minutes % 60)}`;
}

const relative = new Intl.RelativeTimeFormat(formatLocale, { style: brief, numeric: "auto" });

// So that a date follows a verb as "3h ago" does.
const BEFORE_A_DATE = { "en-US": "", es: "el ", "fr-CA": "le " };

/** "5m ago" within a week, and the date beyond it. */
export function formatRelative(iso: string, now: number) {
  const minutes = Math.trunc((Date.parse(iso) - now) / 60_000);
  const hours = Math.trunc(minutes / 60);
  const days = Math.trunc(hours / 24);
  if (minutes === 0) return relative.format(0, "second");
  if (hours === 0) return relative.format(minutes, "minute");
  if (days === 0) return relative.format(hours, "hour");
  if (Math.abs(days) <= 7) return relative.format(days, "day");
  return BEFORE_A_DATE[locale] + (Math.abs(days) < 300 ? formatDay(iso) : formatDate(iso));
}
