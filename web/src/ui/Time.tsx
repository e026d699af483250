import { formatDateTime, formatRelative } from "~/lib/i18n";
import { createStore } from "~/lib/store";

// One clock for every time on the page.
const tick = createStore(0);
setInterval(() => tick.set(tick.get() + 1), 30_000);

export function Time({ at }: { at: string }) {
  tick.useValue();
  return (
    <time dateTime={at} title={formatDateTime(at)}>
      {formatRelative(at, Date.now())}
    </time>
  );
}
