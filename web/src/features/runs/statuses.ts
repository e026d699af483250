import {
  CircleAlert,
  CircleCheck,
  CircleDashed,
  CircleDot,
  CircleStop,
  CircleX,
  SkipForward,
  TimerOff,
} from "lucide-react";
import { t } from "./messages";

export const RUN_STATUSES = {
  RUNNING: { tone: "info", icon: CircleDot },
  SUCCEEDED: { tone: "good", icon: CircleCheck },
  FAILED: { tone: "bad", icon: CircleX },
  STOPPED: { tone: "warn", icon: CircleStop },
  TIMED_OUT: { tone: "bad", icon: TimerOff },
  MISSED: { tone: "bad", icon: CircleDashed },
  SKIPPED: { tone: "neutral", icon: SkipForward },
} as const;

/** How a run is shown. A success that is not verified never looks like one. */
export function lookOf(run: { status: keyof typeof RUN_STATUSES; shortfall: string | null }) {
  return run.shortfall
    ? ({ tone: "warn", icon: CircleAlert, label: t.unverified } as const)
    : { ...RUN_STATUSES[run.status], label: t.statuses[run.status] };
}
