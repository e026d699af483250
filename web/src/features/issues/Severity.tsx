import { ChevronsUp, ChevronUp, Minus } from "lucide-react";
import type { Enum } from "~/lib/graphql";
import { Badge } from "~/ui/Badge";
import { t } from "./messages";

const LOOKS = {
  HIGH: { tone: "bad", icon: ChevronsUp },
  MEDIUM: { tone: "warn", icon: ChevronUp },
  LOW: { tone: "neutral", icon: Minus },
} as const;

/** The highest of some severities. */
export function Severity({ of }: { of: Enum<"IssueSeverity">[] }) {
  const severity = (["HIGH", "MEDIUM"] as const).find((level) => of.includes(level)) ?? "LOW";
  return <Badge {...LOOKS[severity]}>{t.severities[severity]}</Badge>;
}
