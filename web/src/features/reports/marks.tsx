import {
  CircleCheck,
  ClipboardCheck,
  FileText,
  Info,
  OctagonAlert,
  Package,
  Search,
  Shield,
  Siren,
  TriangleAlert,
} from "lucide-react";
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

export const REPORT_TYPES = {
  STANDUP: ClipboardCheck,
  RESEARCH: Search,
  INCIDENT: Siren,
  SUMMARY: FileText,
  DELIVERY: Package,
  AUDIT: Shield,
};

export const TypeBadge = ({ type }: { type: Enum<"ReportType"> }) => (
  <Badge icon={REPORT_TYPES[type]}>{t.types[type]}</Badge>
);
