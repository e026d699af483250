import { formatCost, formatDuration, formatNumber } from "~/lib/i18n";
import { printable } from "~/lib/text/printable";
import { t } from "./messages";

const MAX_LENGTH = 120;

const UNITS: [suffix: string, format: (value: number) => string][] = [
  ["_usd", formatCost],
  ["_ms", formatDuration],
  ["_s", (seconds) => formatDuration(seconds * 1000)],
  ["_seconds", (seconds) => formatDuration(seconds * 1000)],
];

function shorten(text: string) {
  return printable(text.length > MAX_LENGTH ? `${text.slice(0, MAX_LENGTH)}…` : text);
}

function labelOf(name: string) {
  if (Object.hasOwn(t.metrics, name)) return t.metrics[name as keyof typeof t.metrics];
  const words = shorten(name).replaceAll("_", " ");
  return words.charAt(0).toUpperCase() + words.slice(1);
}

/** A metric in words. Agents name their own, so a unit is taken from the name's ending. No text means unknown. */
export function describeMetric(name: string, value: unknown): { label: string; text?: string } {
  const [suffix, format] = UNITS.find(([suffix]) => name.endsWith(suffix)) ?? ["", formatNumber];
  const label = labelOf(name.slice(0, name.length - suffix.length));
  if (value === null) return { label };
  // A negative time is a difference, and not a duration.
  if (typeof value === "number")
    return value < 0 ? { label: labelOf(name), text: formatNumber(value) } : { label, text: format(value) };
  return { label: labelOf(name), text: shorten(typeof value === "string" ? value : JSON.stringify(value)) };
}
