"""What a scan returns: plain, redacted values. Paths are relative to the folder, with forward slashes."""

from dataclasses import dataclass
from enum import StrEnum


class Kind(StrEnum):
    AGENT = "agent"
    SKILL = "skill"
    RULE = "rule"
    GUARDRAIL = "guardrail"
    EVAL = "eval"
    WORKFLOW = "workflow"
    WORKER = "worker"


class Tool(StrEnum):
    """Whose rules a file is read by."""

    AGENTS_FOLDER = "agents-folder"
    AGENTS_MD = "agents-md"
    AGENT_SKILLS = "agent-skills"
    CLAUDE_CODE = "claude-code"
    CODEX = "codex"
    COPILOT = "copilot"
    CREWAI = "crewai"
    CURSOR = "cursor"
    GEMINI = "gemini"
    GH_AW = "gh-aw"
    GITHUB_ACTIONS = "github-actions"
    N8N = "n8n"
    OPENCODE = "opencode"
    PROMPTFOO = "promptfoo"


class Severity(StrEnum):
    PROBLEM = "problem"  # its own tool would not load it
    WARNING = "warning"  # it loads, but is fragile
    NOTE = "note"


class Status(StrEnum):
    OK = "ok"
    FRAGILE = "fragile"
    BROKEN = "broken"
    UNCHECKED = "unchecked"


class SkillType(StrEnum):
    META = "meta"
    SCRIPTS = "scripts"
    REFERENCES = "references"
    SIMPLE = "simple"


class Applies(StrEnum):
    ALWAYS = "always"
    BY_PATH = "by-path"
    BY_DESCRIPTION = "by-description"
    BY_HAND = "by-hand"


@dataclass(frozen=True, slots=True)
class Finding:
    severity: Severity
    code: str
    message: str
    line: int


@dataclass(frozen=True, slots=True)
class Reference:
    kind: Kind
    name: str
    key: str | None  # None where the folder holds no such item


@dataclass(frozen=True, slots=True)
class AgentFacts:
    display_name: str | None = None
    model: str | None = None
    tools: tuple[str, ...] | None = None  # None where the file sets no list, which allows them all


@dataclass(frozen=True, slots=True)
class SkillFacts:
    type: SkillType = SkillType.SIMPLE
    command: bool = False


@dataclass(frozen=True, slots=True)
class RuleFacts:
    gate: bool = False
    applies: Applies = Applies.ALWAYS
    paths: tuple[str, ...] = ()
    agents: tuple[str, ...] = ()  # empty for every agent


@dataclass(frozen=True, slots=True)
class GuardrailFacts:
    can_block: bool | None  # None for an event that Nightdesk does not know
    event: str | None = None
    builtin: bool = False
    enabled: bool = True
    agents: tuple[str, ...] = ()  # empty for every agent


@dataclass(frozen=True, slots=True)
class EvalFacts:
    cases: int | None  # None where the cases are kept elsewhere, or generated
    agents: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class WorkflowFacts:
    steps: tuple[str, ...] | None = None  # None where a model or a script decides them


@dataclass(frozen=True, slots=True)
class WorkerFacts:
    schedules: tuple[str, ...]  # cron, or the file's own words; empty where they are kept elsewhere
    enabled: bool | None = True  # None where the file does not say
    timezone: str | None = None


Facts = AgentFacts | SkillFacts | RuleFacts | GuardrailFacts | EvalFacts | WorkflowFacts | WorkerFacts


@dataclass(frozen=True, slots=True)
class Item:
    key: str  # `path`, or `path#part`: unique in the folder, and the same after an edit
    kind: Kind
    tool: Tool
    name: str
    path: str
    part: str | None  # which of the file's items this is, where the file can hold several
    line: int
    aliases: tuple[str, ...]  # other paths that lead to the same text
    plugin: str | None
    description: str | None
    content: str  # with LF line ends and no byte order mark
    version: str  # SHA-256 of `content`
    personal: bool
    status: Status
    findings: tuple[Finding, ...]
    references: tuple[Reference, ...]
    secrets: tuple[str, ...]
    facts: Facts | None  # None where the file could not be read or parsed
    crlf: bool  # how its file is saved, which a patch has to match
    bom: bool


@dataclass(frozen=True, slots=True)
class SupportFile:
    """A file that is not itself an item: a manifest, MCP settings, or one whose parts are items."""

    path: str
    content: str | None  # only where its parts are items, since an edit to one is an edit to this
    personal: bool
    findings: tuple[Finding, ...]
    secrets: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Skipped:
    path: str
    reason: str


@dataclass(frozen=True, slots=True)
class Scan:
    items: tuple[Item, ...]
    support_files: tuple[SupportFile, ...]
    skipped: tuple[Skipped, ...]

    @property
    def findings(self) -> list[tuple[str, Finding]]:
        """Every finding with its file's path, by path and line."""
        found = [(owner.path, finding) for owner in self._owners for finding in owner.findings]
        return sorted(found, key=lambda pair: (pair[0], pair[1].line))

    @property
    def secrets(self) -> list[str]:
        """The names of the secrets that the definitions refer to."""
        return sorted({name for owner in self._owners for name in owner.secrets})

    @property
    def _owners(self) -> list[Item | SupportFile]:
        return [*self.items, *self.support_files]
