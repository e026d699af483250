"""GitHub Copilot: agents, instructions and hooks."""

import re
from collections.abc import Iterator

from nightdesk.definitions.draft import Draft, Leniency
from nightdesk.definitions.folder import File, Folder, join
from nightdesk.definitions.model import AgentFacts, Applies, GuardrailFacts, Kind, RuleFacts, Tool
from nightdesk.definitions.parsing.markdown import summary
from nightdesk.definitions.secret_names import variables

_MAX_BODY = 30_000
_CAN_BLOCK = {"pretooluse": True} | dict.fromkeys(
    ("sessionstart", "sessionend", "userpromptsubmitted", "posttooluse", "erroroccurred"), False
)
_SCRIPT = re.compile(r"(?:(?:bash|sh|python3?|node|pwsh) )?([\w.][\w.-]*+/[\w./-]+\.(?:sh|ps1|py|js))(?!\S)")


def read(folder: Folder) -> Iterator[Draft]:
    # The double suffixes say what a file is, so collections of them are read wherever they lie.
    for file in folder.find(".github/agents/*.md", "*.agent.md"):
        if not file.is_readme:
            yield _agent(file)
    for file in folder.find("*.instructions.md"):
        if not file.is_readme:
            yield _instructions(file)
    for file in folder.find(".github/copilot-instructions.md"):
        yield Draft(file, Kind.RULE, Tool.COPILOT, description=summary(file.text), facts=RuleFacts())
    for file in folder.find(".github/hooks/*.json", ".github/hooks/*/hooks.json"):
        yield from _hooks(file)


def _agent(file: File) -> Draft:
    name, installed = file.stem.removesuffix(".agent"), file.parent.endswith("/.github/agents")
    draft = Draft(
        file, Kind.AGENT, Tool.COPILOT, name, file.above(".github"), file.parent, installed=installed
    )
    fields = draft.read_frontmatter(Leniency.REPAIRS)
    draft.require("description")
    if len(draft.body) > _MAX_BODY:
        draft.warn("too-long", f"its body is longer than Copilot's limit of {_MAX_BODY:,} characters")
    draft.secrets = variables(fields.get("mcp-servers"))
    tools = None if fields.get("tools") is None or "*" in fields.names("tools") else fields.names("tools")
    draft.facts = AgentFacts(fields.text("name"), ", ".join(fields.texts("model")) or None, tools)
    return draft


def _instructions(file: File) -> Draft:
    name, installed = file.stem.removesuffix(".instructions"), "/.github/instructions/" in file.path
    draft = Draft(file, Kind.RULE, Tool.COPILOT, name, file.above(".github"), installed=installed)
    paths = draft.read_frontmatter(Leniency.LOADS_ANYWAY).names("applyTo")
    applies = Applies.BY_PATH if paths else Applies.BY_DESCRIPTION if draft.description else Applies.BY_HAND
    draft.description = draft.description or summary(draft.body)
    draft.facts = RuleFacts(applies=applies, paths=paths)
    return draft


def _hooks(file: File) -> Iterator[Draft]:
    whole = Draft(file, None, Tool.COPILOT, file.name, file.above(".github"))
    events = whole.read_json().section("hooks")
    yield whole.or_broken(Kind.GUARDRAIL)
    for event in events:
        for number, handler in enumerate(events.sections(event), 1):
            name = f"{event} {number}" if number > 1 else event
            draft = whole.split_off(Kind.GUARDRAIL, f"hooks.{name}", name, handler)
            keys = [key for key in ("bash", "powershell", "command", "url", "prompt") if handler.text(key)]
            if not keys:
                draft.problem("missing-field", "this hook has no `bash` or `powershell` command")
            for key in keys:
                if script := _SCRIPT.match(handler.text(key) or ""):
                    path = join(join(whole.project, handler.text("cwd") or "."), script[1])
                    draft.refer_to_file(script[1], path, at=key)
            draft.description = handler.text(keys[0]) if keys else None
            draft.facts = GuardrailFacts(_CAN_BLOCK.get(event.lower()), event)
            yield draft
