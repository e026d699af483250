"""Gemini CLI: agents, which it checks strictly, and commands in TOML."""

import re
from collections.abc import Iterator

from nightdesk.definitions.draft import UNCHECKED, Draft, Leniency
from nightdesk.definitions.folder import File, Folder
from nightdesk.definitions.model import AgentFacts, Kind, SkillFacts, Tool
from nightdesk.definitions.secret_names import variables

_NAME = re.compile(r"[a-z0-9_-]+")
_SHARED_KEYS = {"kind", "name", "description", "display_name"}
_REMOTE_KEYS = {"agent_card_url", "agent_card_json", "auth"}
_LOCAL_KEYS = {"tools", "mcp_servers", "mcpServers", "model", "temperature", "max_turns", "timeout_mins"}
_LIST_OF_AGENTS = re.compile(r"---\n\s*+- ")


def read(folder: Folder) -> Iterator[Draft]:
    for file in folder.find(".gemini/agents/**/*.md"):
        if file.name.startswith("_"):
            folder.skipped[file.path] = "Gemini CLI passes over names that start with _"
        elif not file.is_readme:
            yield _agent(file)
    for file in folder.find(".gemini/commands/**/*.toml"):
        name = file.path.rpartition("/.gemini/commands/")[2].removesuffix(".toml").replace("/", ":")
        draft = Draft(
            file, Kind.SKILL, Tool.GEMINI, name, file.above(".gemini"), facts=SkillFacts(command=True)
        )
        draft.read_toml()
        draft.require("prompt")
        yield draft


def _agent(file: File) -> Draft:
    project = file.above(".gemini")
    draft = Draft(file, Kind.AGENT, Tool.GEMINI, project=project, scope=project)
    if file.parent != f"{project}/.gemini/agents":
        draft.problem("not-discovered", "Gemini CLI does not look in subfolders of agents/")
    if _LIST_OF_AGENTS.match(draft.text):
        draft.warn(UNCHECKED, "not checked: a list of remote agents")
        return draft
    if file.source.bom:
        draft.problem("byte-order-mark", "Gemini CLI finds no frontmatter after a byte order mark")

    fields = draft.read_frontmatter(Leniency.STRICT)
    remote = draft.choice("kind", ("local", "remote")) == "remote" or bool(fields.keys() & _REMOTE_KEYS)
    draft.require(*(["name"] if remote else ["name", "description"]))
    draft.name = fields.text("name") or draft.name
    draft.positive("max_turns", "timeout_mins")
    draft.secrets = variables([fields.get(key) for key in ("mcp_servers", "mcpServers", "auth")])
    if draft.parsed:
        if "name" in fields and not _NAME.fullmatch(draft.name):
            draft.problem("bad-name", "`name` may hold only a-z, 0-9, - and _", "name")
        if not isinstance(fields.get("tools", []), list):
            draft.problem("bad-value", "`tools` must be a list", "tools")
        for key in sorted(fields.keys() - _SHARED_KEYS - (_REMOTE_KEYS if remote else _LOCAL_KEYS)):
            draft.problem("extra-keys", f"Gemini CLI refuses the key `{key}`", key)
    tools = fields.names("tools") if "tools" in fields else None
    draft.facts = AgentFacts(fields.text("display_name"), fields.text("model"), tools)
    return draft
