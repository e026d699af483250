import { Clock, Pause } from "lucide-react";
import { formatDateTime } from "~/lib/i18n";
import { Badge } from "~/ui/Badge";
import { Time } from "~/ui/Time";
import { t } from "./messages";

/** Null means that nothing is expected for now. A time in the past is one whose grace still lasts. */
export function NextDue({ at, labelled }: { at: string | null; labelled?: boolean }) {
  if (at === null) return <Badge icon={Pause}>{t.paused}</Badge>;
  if (Date.parse(at) < Date.now() - 60_000) {
    return (
      <Badge tone="warn" icon={Clock} title={`${t.due} ${formatDateTime(at)}`}>
        {t.late}
      </Badge>
    );
  }
  return (
    <span>
      {labelled && `${t.due} `}
      <Time at={at} />
    </span>
  );
}
