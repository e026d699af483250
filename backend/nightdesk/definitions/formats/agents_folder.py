"""The `.agents/` layout, which has a place for every kind. Its skills are read with all other skills."""

from collections.abc import Callable, Iterator
from graphlib import CycleError, TopologicalSorter

from nightdesk.definitions.draft import Draft, Leniency
from nightdesk.definitions.folder import Folder
from nightdesk.definitions.model import (
    AgentFacts,
    Applies,
    EvalFacts,
    GuardrailFacts,
    Kind,
    RuleFacts,
    Severity,
    Tool,
    WorkerFacts,
    WorkflowFacts,
)
from nightdesk.definitions.parsing.fields import Fields
from nightdesk.definitions.parsing.markdown import first_table, summary
from nightdesk.definitions.schedules import check_cron, check_timezone
from nightdesk.definitions.secret_names import github_secrets, variables
from nightdesk.infra.schedules import is_cron

_GATES = "before_agent", "after_agent"
_CASE_COLUMNS = "ID", "Prompt", "Output"


def read(folder: Folder) -> Iterator[Draft]:
    for pattern, (kind, check) in _LAYOUT.items():
        for file in folder.find(f".agents/{pattern}"):
            if file.is_readme:
                continue
            project = file.above(".agents")
            draft = Draft(file, kind, Tool.AGENTS_FOLDER, project=project, scope=project)
            fields = draft.read_yaml() if kind is Kind.WORKFLOW else draft.read_frontmatter(Leniency.REPAIRS)
            draft.secrets = variables(fields) | github_secrets(draft.text)
            check(draft)
            _refer(draft, fields)
            yield draft


def _refer(draft: Draft, fields: Fields) -> None:
    for kind in Kind.AGENT, Kind.SKILL:
        for key in kind.value, f"{kind}s":
            draft.refer(kind, (name for name in fields.names(key) if name != "*"), fields.line(key))


def _agents(fields: Fields) -> tuple[str, ...]:
    return () if "*" in fields.names("agents") else fields.names("agents")


def _enabled(draft: Draft) -> bool:
    enabled = draft.fields.flag("enabled")
    if enabled is None and draft.fields.get("enabled") is not None:
        draft.problem("bad-value", "`enabled` must be true or false", "enabled")
    return enabled is not False


def _agent(draft: Draft) -> None:
    fields = draft.fields
    draft.require("name")
    draft.positive("max_turns")
    draft.name = fields.text("name") or draft.name
    tools = None if fields.get("tools") is None else fields.names("tools")
    draft.facts = AgentFacts(fields.text("display_name"), fields.text("default_model"), tools)


def _rule(draft: Draft) -> None:
    when = draft.fields.text("when") or ""
    if when not in _GATES and when.lower().startswith(("before", "after")):
        draft.warn("bad-value", f"an instruction, as only {' and '.join(_GATES)} make a gate", "when")
    draft.choice("action", ("block", "warn", "revise"))
    draft.description = draft.description or summary(draft.body)
    paths = draft.fields.names("paths")
    applies = Applies.BY_PATH if paths else Applies.ALWAYS
    draft.facts = RuleFacts(when in _GATES, applies, paths, _agents(draft.fields))


def _guardrail(draft: Draft) -> None:
    stage = draft.choice("stage", ("input", "tool_result", "output", "action"))
    action = draft.choice("action", ("block", "warn", "redact"))
    builtin = draft.fields.text("builtin") is not None and draft.fields.flag("builtin") is not False
    if draft.parsed and not builtin and not draft.body.strip():
        draft.problem("missing-field", "needs `builtin`, or a body that says what to check")
    draft.description = draft.description or summary(draft.body)
    can_block = action == "block" if action else None
    draft.facts = GuardrailFacts(can_block, stage, builtin, _enabled(draft), _agents(draft.fields))


def _eval(draft: Draft) -> None:
    draft.facts = EvalFacts(_count_cases(draft) if draft.parsed else None)


def _count_cases(draft: Draft) -> int | None:
    lines_before = draft.text.count("\n", 0, draft.body_start)
    table = first_table("\n" * lines_before + draft.body)
    if not table:
        draft.problem("bad-cases", "has no Markdown table of cases", lines_before + 1)
        return None
    header, *rows = table
    columns = [cell.strip("*_` ").lower() for cell in header.cells]
    if missing := [name for name in _CASE_COLUMNS if name.lower() not in columns]:
        draft.problem("bad-cases", f"the table has no column {', '.join(missing)}", header.line)
        return None

    cases = [row for row in rows if any(row.cells)]
    ids = set()
    for row in cases:
        cells = dict(zip(columns, row.cells, strict=False))
        if empty := [name for name in _CASE_COLUMNS if not cells.get(name.lower())]:
            draft.problem("bad-cases", f"this case has no {', '.join(empty)}", row.line)
        elif cells["id"] in ids:
            draft.problem("bad-cases", f"another case has the ID `{cells['id']}`", row.line)
        ids.add(cells.get("id"))
    if not cases:
        draft.warn("bad-cases", "the table has no cases", header.line)
    end = table[-1].line if rows else header.line + 1
    after = "\n".join(draft.text.split("\n")[end:]).lstrip().split("\n", 2)
    if after[0].startswith("|") and not any("---" in line for line in after[1:2]):
        draft.warn("bad-cases", "this blank line ends the table, so the rows below are no cases", end + 1)
    return len(cases)


def _workflow(draft: Draft) -> None:
    draft.name = draft.file.stem.removesuffix(".flow")
    nodes = draft.fields.sections("nodes")
    if draft.parsed and not nodes:
        draft.problem("bad-graph", "has no steps under `nodes`", "nodes")

    before: dict[str, list[str]] = {}
    for node in nodes:
        draft.require("id", within=node)
        _refer(draft, node)
        if step := node.text("id"):
            if step in before:
                draft.problem("bad-graph", f"another step has the id `{step}`", node.line("id"))
            before[step] = []
    lines = {}
    for edge in draft.fields.sections("edges"):
        draft.require("from", "to", within=edge)
        start, end = edge.text("from"), edge.text("to")
        for key, step in ("from", start), ("to", end):
            if step and step not in before:
                draft.problem("bad-graph", f"an edge names `{step}`, which is no step", edge.line(key))
        if start in before and end in before:
            before[end].append(start)
            lines[start, end] = edge.start
    try:
        TopologicalSorter(before).prepare()
    except CycleError as error:
        loop = error.args[1]
        draft.problem("bad-graph", f"its steps form a loop: {' -> '.join(loop)}", lines[loop[-2], loop[-1]])
    draft.facts = WorkflowFacts(tuple(before))


def _worker(draft: Draft) -> None:
    fields = draft.fields
    draft.name = draft.file.parent_name
    draft.require("schedule", severity=Severity.WARNING)
    draft.positive("max_turns", "max_cost_usd", within=fields.section("limits"))
    for schedule in filter(is_cron, fields.texts("schedule")):
        check_cron(draft, schedule, fields.line("schedule"))
    check_timezone(draft, fields.text("timezone"), fields.line("timezone"))
    draft.facts = WorkerFacts(fields.texts("schedule"), _enabled(draft), fields.text("timezone"))


_LAYOUT: dict[str, tuple[Kind, Callable[[Draft], None]]] = {
    "agents/**/*.md": (Kind.AGENT, _agent),
    "rules/*.md": (Kind.RULE, _rule),
    "guardrails/*.md": (Kind.GUARDRAIL, _guardrail),
    "evals/*.md": (Kind.EVAL, _eval),
    "workflows/*.flow.yaml": (Kind.WORKFLOW, _workflow),
    "workflows/*.flow.yml": (Kind.WORKFLOW, _workflow),
    "workers/*/WORKER.md": (Kind.WORKER, _worker),
}
