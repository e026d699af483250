"""CrewAI: each key of `agents.yaml` is an agent, and `tasks.yaml` is the crew's workflow."""

from collections.abc import Iterator
from itertools import pairwise

from nightdesk.definitions.draft import Draft
from nightdesk.definitions.folder import File, Folder
from nightdesk.definitions.model import AgentFacts, Kind, Severity, Tool, WorkflowFacts
from nightdesk.definitions.parsing.fields import Fields


def read(folder: Folder) -> Iterator[Draft]:
    # Other programs use these file names too, so a file must show one of CrewAI's own keys.
    for file in folder.find("agents.yaml", "agents.yml"):
        if file.holds(b"backstory:") or file.holds(b"role:", b"goal:"):
            yield from _agents(file)
    for file in folder.find("tasks.yaml", "tasks.yml"):
        if file.holds(b"expected_output:") or f"{file.parent}/agents.yaml" in folder.taken:
            yield _tasks(file)
    for file in folder.find("crew.jsonc"):
        yield from _json_crew(folder, file)


def _agents(file: File) -> Iterator[Draft]:
    whole = Draft(file, None, Tool.CREWAI, file.name, file.parent)
    agents = whole.read_yaml()
    yield whole.or_broken(Kind.AGENT)
    lines = whole.text.split("\n")
    ends = dict(pairwise([*sorted(set(agents.lines.values())), len(lines) + 1]))
    for name, start in agents.lines.items():
        # Popped, so that agents written on one line do not each carry all of it.
        text = "\n".join(lines[start - 1 : ends.pop(start, start) - 1]).rstrip() + "\n"
        fields = agents.section(name)
        fields.start = start
        draft = _described(whole.split_off(Kind.AGENT, name, name, fields, text))
        _require(draft, fields, "role", "goal", "backstory")
        yield draft


def _require(draft: Draft, fields: Fields, *keys: str) -> None:
    for key in keys:
        # CrewAI takes an empty text, but not a missing one.
        severity = Severity.WARNING if isinstance(fields.get(key), str) else Severity.PROBLEM
        draft.require(key, within=fields, severity=severity)


def _described(draft: Draft) -> Draft:
    draft.description = draft.fields.text("goal")
    draft.facts = AgentFacts(draft.fields.text("role"), draft.fields.text("llm"))
    return draft


def _tasks(file: File) -> Draft:
    crew = file.parent.removesuffix("/config").rpartition("/")[2]
    draft = Draft(file, Kind.WORKFLOW, Tool.CREWAI, crew, file.parent)
    tasks = draft.read_yaml()
    if draft.parsed and not tasks:
        draft.problem("bad-graph", "has no tasks")
    for name in tasks:
        task = tasks.section(name)
        task.start = tasks.line(name)
        _require(draft, task, "description", "expected_output")
        _refer_to_agent(draft, task)
        for earlier in task.texts("context"):
            if earlier not in tasks:
                draft.warn("unknown-step", f"`{earlier}` is not a task in this file", task.line("context"))
    draft.facts = WorkflowFacts(tuple(tasks))
    return draft


def _refer_to_agent(draft: Draft, task: Fields) -> None:
    draft.refer(Kind.AGENT, task.texts("agent"), task.line("agent"), same_project=True)


def _json_crew(folder: Folder, file: File) -> Iterator[Draft]:
    crew = Draft(file, Kind.WORKFLOW, Tool.CREWAI, project=file.parent)
    fields = crew.read_json(comments=True)
    crew.name = fields.text("name") or file.parent_name
    crew.refer(Kind.AGENT, fields.texts("agents"), "agents", same_project=True)
    tasks = fields.sections("tasks")
    for task in tasks:
        _refer_to_agent(crew, task)
    crew.facts = WorkflowFacts(
        tuple(task.text("name") or str(number) for number, task in enumerate(tasks, 1))
    )
    yield crew
    for member in folder.under(f"{file.parent}/agents", ".jsonc", ".json"):
        draft = Draft(member, Kind.AGENT, Tool.CREWAI, project=file.parent)
        draft.read_json(comments=True)
        draft.require("role", "goal", "backstory", severity=Severity.WARNING)
        yield _described(draft)
