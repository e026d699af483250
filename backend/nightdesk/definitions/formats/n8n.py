"""Exported n8n workflows. They have no fixed place, so they are known by their shape."""

import re
from collections.abc import Iterator

from nightdesk.definitions.draft import Draft
from nightdesk.definitions.folder import Folder
from nightdesk.definitions.model import Kind, Tool, WorkerFacts, WorkflowFacts
from nightdesk.definitions.parsing.fields import Fields
from nightdesk.definitions.secret_names import variables

_ENVIRONMENT = re.compile(r"\$env\.\w+")
_SCHEDULE_TRIGGER = "n8n-nodes-base.scheduleTrigger"
_OLDER_TRIGGERS = "n8n-nodes-base.cron", "n8n-nodes-base.interval"


def read(folder: Folder) -> Iterator[Draft]:
    for file in folder.find("*.json"):
        if not file.holds(b"n8n-nodes-", b'"nodes"', b'"connections"') or file.text.lstrip().startswith("["):
            continue
        draft = Draft(file, Kind.WORKFLOW, Tool.N8N)
        fields = draft.read_json()
        if draft.parsed and not (isinstance(fields.get("nodes"), list) and "connections" in fields):
            continue
        draft.name = fields.text("name") or draft.name
        draft.secrets = variables(_ENVIRONMENT.findall(draft.text))
        nodes = [
            node for node in fields.sections("nodes") if node.text("type") != "n8n-nodes-base.stickyNote"
        ]
        draft.facts = WorkflowFacts(_checked_steps(draft, nodes))

        triggers = [node for node in nodes if node.text("type") in (_SCHEDULE_TRIGGER, *_OLDER_TRIGGERS)]
        if triggers:
            live = [node for node in triggers if not node.flag("disabled")]
            schedules = tuple(schedule for node in live or triggers for schedule in _schedules(node))
            enabled = fields.flag("active") if live and not fields.flag("isArchived") else False
            draft.kind = Kind.WORKER
            draft.facts = WorkerFacts(schedules, enabled, fields.section("settings").text("timezone"))
        yield draft


def _checked_steps(draft: Draft, nodes: list[Fields]) -> tuple[str, ...]:
    steps: dict[str, None] = {}
    for node in nodes:
        draft.require("name", "type", within=node)
        if isinstance(name := node.get("name"), str):
            if name in steps:
                draft.warn("bad-graph", f"another node is called `{name}`", node.line("name"))
            steps[name] = None

    connections = draft.fields.section("connections")
    for source in connections:
        outputs = connections.section(source)
        branches = [
            branch for kind in outputs for branch in outputs.entries(kind) if isinstance(branch, list)
        ]
        links = [link for branch in branches for link in branch if isinstance(link, Fields)]
        ends = [(source, connections.line(source))] * bool(links)
        ends += ((end, link.line("node")) for link in links if isinstance(end := link.get("node"), str))
        for name, line in ends:
            if name not in steps:
                draft.warn("unknown-step", f"a connection names `{name}`, which is not a node", line)
    return tuple(steps)


def _schedules(node: Fields) -> Iterator[str]:
    if node.text("type") != _SCHEDULE_TRIGGER:
        return
    # An export leaves out every value that is the default.
    for interval in node.section("parameters").section("rule").sections("interval") or [Fields()]:
        unit = interval.text("field") or "days"
        if unit == "cronExpression":
            yield from interval.texts("expression")
        else:
            count = interval.text(f"{unit}Interval") or {"seconds": "30", "minutes": "5"}.get(unit, "1")
            yield f"every {unit.removesuffix('s')}" if count == "1" else f"every {count} {unit}"
