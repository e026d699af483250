import { CircleCheck, Info, OctagonAlert, TriangleAlert } from "lucide-react";
import type { Enum } from "~/lib/graphql";
import { Badge } from "~/ui/Badge";
import { t } from "./messages";

export const REPORT_STATUSES = {
  OK: { tone: "good", icon: CircleCheck },
  WARNING: { tone: "warn", icon: TriangleAlert },
  CRITICAL: { tone: "bad", icon: OctagonAlert },
  INFO: { tone: "info", icon: Info },
} as const;

type Marked = { automatic: boolean; run: { status: Enum<"RunStatus"> } | null };

/** What a report's own status does not say. An agent may write "OK", and crash afterwards. */
export function ReportMarks({ report: { automatic, run } }: { report: Marked }) {
  const problems: Partial<Record<Enum<"RunStatus">, string>> = t.runProblems;
  const problem = run && problems[run.status];
  return (
    <>
      {problem && <Badge tone={run.status === "STOPPED" ? "warn" : "bad"}>{problem}</Badge>}
      {automatic && <Badge title={t.automaticHint}>{t.automatic}</Badge>}
    </>
  );
}
