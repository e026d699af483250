"""OpenCode: agents in Markdown or in `opencode.json`, and its permissions."""

from collections.abc import Iterator

from nightdesk.definitions.draft import Draft, Leniency
from nightdesk.definitions.folder import File, Folder
from nightdesk.definitions.model import AgentFacts, GuardrailFacts, Kind, Severity, Tool
from nightdesk.definitions.parsing.fields import Fields
from nightdesk.definitions.secret_names import variables

# An entry of one of these names adjusts an agent that already has a description.
_BUILT_IN = {"build", "plan", "general", "explore", "compaction", "title", "summary"}
_DECISIONS = "allow", "ask", "deny"
_COLOURS = "#RRGGBB", "primary", "secondary", "accent", "success", "warning", "error", "info"
_HOMES = ".opencode", ".config/opencode"


def read(folder: Folder) -> Iterator[Draft]:
    for home in _HOMES:
        for file in folder.find(f"{home}/agent/**/*.md", f"{home}/agents/**/*.md"):
            if not file.is_readme:
                name = file.path.rpartition(f"/{home}/")[2].partition("/")[2].removesuffix(".md")
                draft = Draft(file, Kind.AGENT, Tool.OPENCODE, name, file.above(home), file.above(home))
                draft.read_frontmatter(Leniency.REPAIRS)
                yield _checked_agent(draft)
    for file in folder.find("opencode.json", "opencode.jsonc"):
        yield from _config(file)


def _config(file: File) -> Iterator[Draft]:
    config = Draft(file, None, Tool.OPENCODE, file.name, file.parent.removesuffix("/.opencode"))
    fields = config.read_json(comments=True)
    config.secrets = variables([fields.get("mcp"), fields.get("provider")])
    yield config.or_broken(Kind.AGENT)

    agents = fields.section("agent")
    for name in agents:
        yield _checked_agent(config.split_off(Kind.AGENT, f"agent.{name}", name, agents.section(name)))
    if fields.get("permission"):
        draft = config.split_off(Kind.GUARDRAIL, "permission", "permission", fields.only("permission"))
        draft.facts = GuardrailFacts(can_block=bool(_decisions(draft, fields, "permission") - {"allow"}))
        yield draft


def _checked_agent(draft: Draft) -> Draft:
    fields = draft.fields
    if draft.name not in _BUILT_IN and not fields.flag("disable"):
        # Its docs call this required, but its schema takes an agent without one.
        draft.require("description", severity=Severity.WARNING)
    draft.choice("mode", ("primary", "subagent", "all"))
    if not (fields.text("color") or "#").startswith("#"):
        draft.choice("color", _COLOURS)
    draft.positive("steps", "maxSteps")
    if draft.parsed and fields.get("tools") is not None and not isinstance(fields["tools"], Fields):
        draft.problem(
            "bad-value", "`tools` must map names to true or false, or OpenCode may not start", "tools"
        )
    _decisions(draft, fields, "permission")
    draft.facts = AgentFacts(model=fields.text("model"))
    return draft


def _decisions(draft: Draft, fields: Fields, key: str, levels: int = 2) -> set[str]:
    """A permission is one decision, or one for each tool, or one for each of a tool's patterns."""
    value = fields.get(key)
    if isinstance(value, Fields) and levels:
        return {decision for inner in value for decision in _decisions(draft, value, inner, levels - 1)}
    if value is not None and value not in _DECISIONS:
        draft.problem("bad-value", f"`{key}` must be one of {', '.join(_DECISIONS)}", fields.line(key))
    return set(fields.texts(key)).intersection(_DECISIONS)
