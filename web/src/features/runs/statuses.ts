import {
  CircleCheck,
  CircleDashed,
  CircleDot,
  CircleStop,
  CircleX,
  SkipForward,
  TimerOff,
} from "lucide-react";

export const RUN_STATUSES = {
  RUNNING: { tone: "info", icon: CircleDot },
  SUCCEEDED: { tone: "good", icon: CircleCheck },
  FAILED: { tone: "bad", icon: CircleX },
  STOPPED: { tone: "warn", icon: CircleStop },
  TIMED_OUT: { tone: "bad", icon: TimerOff },
  MISSED: { tone: "bad", icon: CircleDashed },
  SKIPPED: { tone: "neutral", icon: SkipForward },
} as const;
