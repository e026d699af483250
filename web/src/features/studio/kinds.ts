import {
  Bot,
  CircleHelp,
  CircleX,
  Clock,
  FileCheck,
  FlaskConical,
  Info,
  type LucideIcon,
  Scale,
  Shield,
  TriangleAlert,
  Workflow,
  Wrench,
} from "lucide-react";
import type { Enum } from "~/lib/graphql";
import { paths } from "~/lib/paths";
import type { Tone } from "~/ui/Badge";

export type Kind = Enum<"ItemKind">;

export const KIND_ICONS: Record<Kind, LucideIcon> = {
  AGENT: Bot,
  SKILL: Wrench,
  RULE: Scale,
  GUARDRAIL: Shield,
  EVAL: FlaskConical,
  WORKFLOW: Workflow,
  WORKER: Clock,
};
export const KINDS = Object.keys(KIND_ICONS) as Kind[];

export const ITEM_STATUSES: Record<Enum<"ItemStatus">, { tone: Tone; icon: LucideIcon }> = {
  OK: { tone: "neutral", icon: FileCheck },
  FRAGILE: { tone: "warn", icon: TriangleAlert },
  BROKEN: { tone: "bad", icon: CircleX },
  UNCHECKED: { tone: "neutral", icon: CircleHelp },
};

/** A kind as addresses spell it. */
export const sectionOf = (kind: Kind) => `${kind.toLowerCase()}s`;
export const kindPath = (slug: string, kind: Kind) => `${paths.studio(slug)}/${sectionOf(kind)}`;

export const SEVERITIES = {
  PROBLEM: { tone: "bad", icon: CircleX },
  WARNING: { tone: "warn", icon: TriangleAlert },
  NOTE: { tone: "neutral", icon: Info },
} as const;

export const TOOL_NAMES = {
  AGENTS_FOLDER: ".agents",
  AGENTS_MD: "AGENTS.md",
  AGENT_SKILLS: "Agent Skills",
  CLAUDE_CODE: "Claude Code",
  CODEX: "Codex",
  COPILOT: "Copilot",
  CREWAI: "CrewAI",
  CURSOR: "Cursor",
  GEMINI: "Gemini CLI",
  GH_AW: "Agentic Workflows",
  GITHUB_ACTIONS: "GitHub Actions",
  N8N: "n8n",
  OPENCODE: "OpenCode",
  PROMPTFOO: "promptfoo",
};
