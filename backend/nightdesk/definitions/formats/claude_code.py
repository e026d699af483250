"""Claude Code's `.claude/` folder. Plugins hold the same files, and read them through this module."""

import re
from collections.abc import Iterator

from nightdesk.definitions.draft import Draft, Leniency
from nightdesk.definitions.folder import File, Folder
from nightdesk.definitions.formats.claude_guardrails import hooks, permissions
from nightdesk.definitions.formats.skills import read_as_claude_does
from nightdesk.definitions.model import (
    AgentFacts,
    Applies,
    Kind,
    RuleFacts,
    Severity,
    SkillFacts,
    Tool,
    WorkerFacts,
    WorkflowFacts,
)
from nightdesk.definitions.parsing.markdown import summary
from nightdesk.definitions.schedules import check_cron
from nightdesk.definitions.secret_names import variables

TOOL = Tool.CLAUDE_CODE
_AGENT_NAME = re.compile(r"[a-z0-9][a-z0-9-]*")
_PERMISSION_MODES = "default", "manual", "acceptEdits", "auto", "dontAsk", "bypassPermissions", "plan"
_META = re.compile(r"export\s++const\s++meta\b")
_META_FIELD = re.compile(r"""\b(name|description)["']?\s*+:\s*+(["'`])((?:\\.|(?!\2).)*+)\2""")


def read(folder: Folder) -> Iterator[Draft]:
    for file in folder.find(".claude/agents/**/*.md"):
        if not file.is_readme:
            yield agent(file, file.above(".claude"))
    for file in folder.find(".claude/commands/**/*.md"):
        if not file.is_readme:
            project = file.above(".claude")
            yield command(file, project, f"{project}/.claude/commands")
    yield from map(_rule, folder.find(".claude/rules/**/*.md"))
    for file in folder.find(".claude/workflows/*.js", ".claude/workflows/*.mjs"):
        yield workflow(file, file.above(".claude"))
    for file in folder.find(".claude/settings.json", ".claude/settings.*.json"):
        yield from _settings(file)
    for file in folder.find(".claude/scheduled_tasks.json"):
        yield from _scheduled_tasks(file)
    for file in folder.find(".claude/scheduled-tasks/*/SKILL.md"):
        # The desktop app keeps the schedule and the switch to itself.
        draft = Draft(file, Kind.WORKER, TOOL, file.parent_name, facts=WorkerFacts((), enabled=None))
        draft.read_frontmatter(Leniency.LOADS_ANYWAY)
        yield draft


def agent(file: File, project: str, plugin: str | None = None) -> Draft:
    # A plugin's subfolders are part of its agents' names.
    scope = file.parent if plugin else project
    draft = Draft(file, Kind.AGENT, TOOL, project=project, scope=scope, plugin=plugin)
    fields = draft.read_frontmatter(Leniency.LOADS_ANYWAY if plugin else Leniency.REPAIRS)
    refusal = Severity.WARNING if plugin else Severity.PROBLEM
    draft.require("name", "description", severity=refusal)
    if name := fields.text("name"):
        draft.name = name
        if ":" in name or name.startswith("-"):
            draft.report(refusal, "bad-name", "`name` cannot hold a colon or start with a hyphen", "name")
        elif not _AGENT_NAME.fullmatch(name):
            draft.warn("bad-name", "`name` should be lowercase letters, digits and hyphens", "name")
    for key in ("hooks", "mcpServers", "permissionMode") if plugin else ():
        if key in fields:
            draft.warn("ignored-field", f"`{key}` is ignored in a plugin's agent", key)
    draft.choice("permissionMode", _PERMISSION_MODES, Severity.WARNING)
    draft.choice("memory", ("user", "project", "local"), Severity.WARNING)
    draft.positive("maxTurns", severity=Severity.WARNING)
    draft.refer(Kind.SKILL, fields.names("skills"), "skills")
    draft.secrets = variables(fields.get("mcpServers"))
    tools = None if fields.get("tools") is None else fields.names("tools", spaces=True)
    draft.facts = AgentFacts(model=fields.text("model"), tools=tools)
    return draft


def command(file: File, project: str, home: str, plugin: str | None = None) -> Draft:
    name = file.path[len(home) + 1 :].removesuffix(".md").replace("/", ":")
    draft = Draft(file, Kind.SKILL, TOOL, name, project, scope=project, plugin=plugin)
    read_as_claude_does(draft)
    draft.facts = SkillFacts(command=True)
    return draft


def workflow(file: File, project: str, plugin: str | None = None) -> Draft:
    draft = Draft(file, Kind.WORKFLOW, TOOL, project=project, scope=project, plugin=plugin)
    draft.facts = WorkflowFacts()
    if meta := _META.search(draft.text):
        # The first of each: `phases` further down have names and descriptions too.
        found = reversed(_META_FIELD.findall(draft.text, meta.end(), meta.end() + 4000))
        values = {key: value for key, _, value in found}
        draft.name, draft.description = values.get("name") or draft.name, values.get("description")
    elif draft.parsed:
        draft.problem("missing-field", "has no `export const meta = {name, description}`")
    return draft


def _rule(file: File) -> Draft:
    draft = Draft(file, Kind.RULE, TOOL, project=file.above(".claude"))
    paths = draft.read_frontmatter(Leniency.LOADS_ANYWAY).names("paths")
    draft.description = draft.description or summary(draft.body)
    draft.facts = RuleFacts(applies=Applies.BY_PATH if paths else Applies.ALWAYS, paths=paths)
    return draft


def _settings(file: File) -> Iterator[Draft]:
    settings = Draft(file, None, TOOL, file.name, file.above(".claude"))
    settings.read_json()
    yield settings.or_broken(Kind.GUARDRAIL)
    yield from permissions(settings)
    yield from hooks(settings)


def _scheduled_tasks(file: File) -> Iterator[Draft]:
    whole = Draft(file, None, TOOL, project=file.above(".claude"))
    tasks = whole.read_json().sections("tasks")
    yield whole.or_broken(Kind.WORKER)
    for number, task in enumerate(tasks, 1):
        name = task.text("id") or str(number)
        # Without the time of its last run, which would make every run a new version.
        task.pop("lastFiredAt", None)
        draft = whole.split_off(Kind.WORKER, name, name, task)
        draft.require("cron", "prompt")
        draft.description = summary(task.text("prompt") or "")
        for cron in task.texts("cron"):
            check_cron(draft, cron, task.line("cron"))
        draft.facts = WorkerFacts(task.texts("cron"))
        yield draft
