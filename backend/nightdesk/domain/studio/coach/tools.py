"""What the coach can do: read one workspace, and propose an edit. The model reads these docstrings."""

from collections.abc import Awaitable, Callable, Iterable
from dataclasses import dataclass
from typing import Annotated, Any, get_type_hints

from pydantic import Field

from nightdesk.definitions import Kind
from nightdesk.domain.access.rights import Actor, Right, fetch
from nightdesk.domain.agents.naming import agent_named
from nightdesk.domain.desk import Uow
from nightdesk.domain.inputs import ById, Count, Id, Input, Name, Text
from nightdesk.domain.issues.models import Issue, IssueStatus
from nightdesk.domain.issues.reading import list_issues as issues_in
from nightdesk.domain.items.models import Item
from nightdesk.domain.items.reading import HealthItemFilter, list_items
from nightdesk.domain.refusals import Invalid, NotFound
from nightdesk.domain.reports.filtering import ReportFilter
from nightdesk.domain.reports.listing import list_reports as reports_in
from nightdesk.domain.reports.models import Report
from nightdesk.domain.runs.models import Run, RunStatus
from nightdesk.domain.runs.reading import RunFilter
from nightdesk.domain.runs.reading import list_runs as runs_in
from nightdesk.domain.studio import exhibits, proposing
from nightdesk.domain.studio.exhibits import Exhibit

LISTED = 30

Search = Annotated[str, Text(200, blank=True, redacted=False)]
Passage = Annotated[str, Text(exhibits.PAGE_CHARACTERS, blank=True)]


@dataclass(frozen=True)
class Asker:
    """`actor` has rights in this workspace and no other."""

    actor: Actor
    workspace_id: str
    turn_id: str


class Definitions(Input):
    kind: Kind | None = None
    search: Search | None = None
    """Part of a name, a path or a description."""


class Definition(ById):
    offset: Count = 0
    """The character to start from, in a long file."""


class Runs(Input):
    agent: Name | None = None
    status: RunStatus | None = None


class Transcript(ById):
    from_step: Count | None = None
    """Leave it out for the steps around the failure, or the last ones."""


class Reports(Input):
    agent: Name | None = None
    graded: bool | None = None
    search: Search | None = None


class Issues(Input):
    status: IssueStatus | None = None


class Replacement(Input):
    old: Passage
    """Text that occurs exactly once in the file, copied exactly. Empty to add `new` at the end."""
    new: Passage


class Proposal(Input):
    item_id: Id
    summary: proposing.Summary
    """What the edit does and why, in one line."""
    replacements: Annotated[list[Replacement], Field(min_length=1, max_length=20)]


async def list_definitions(uow: Uow, asker: Asker, input: Definitions) -> str:
    """Lists the workspace's agents, skills, rules, guardrails, evals, workflows and workers."""
    listing = list_items(asker.actor, asker.workspace_id, input.kind, HealthItemFilter(search=input.search))
    page = await listing.page(uow, 100)
    rows = (f"{each.id} {each.kind} {each.name} ({each.path}, {each.status})" for each in page.nodes)
    return _listed(rows, page.has_next_page)


async def read_definition(uow: Uow, asker: Asker, input: Definition) -> Exhibit:
    """A definition's file, with its facts, the scanner's findings and the judge's verdict."""
    return await exhibits.item_exhibit(
        uow, await fetch(uow, asker.actor, Item, input.id, Right.REVIEW), input.offset
    )


async def list_runs(uow: Uow, asker: Asker, input: Runs) -> str:
    """Lists the newest runs."""
    filter = RunFilter(agent_id=await _agent_id(uow, asker, input.agent), status=input.status)
    page = await runs_in(asker.actor, asker.workspace_id, filter).page(uow, LISTED)
    rows = (f"{run.id} {exhibits.run_label(run)} {(run.error or '')[:120]}" for run in page.nodes)
    return _listed(rows, page.has_next_page)


async def read_run(uow: Uow, asker: Asker, input: Transcript) -> Exhibit:
    """A run's outcome, and twenty steps of its transcript."""
    run = await fetch(uow, asker.actor, Run, input.id)
    return await exhibits.run_exhibit(uow, asker.actor, run, input.from_step)


async def list_reports(uow: Uow, asker: Asker, input: Reports) -> str:
    """Lists the newest reports, with the grades that people gave them."""
    agent_id = await _agent_id(uow, asker, input.agent)
    filter = ReportFilter(agent_id=agent_id, graded=input.graded, search=input.search)
    page = await reports_in(asker.actor, asker.workspace_id, filter).page(uow, LISTED)
    rows = (
        f"{each.id} {each.agent.name}: {each.title} ({each.status}, grade {each.grade or 'not given'})"
        for each in page.nodes
    )
    return _listed(rows, page.has_next_page)


async def read_report(uow: Uow, asker: Asker, input: ById) -> Exhibit:
    """A report's text, with its grade and the grader's note."""
    return await exhibits.report_exhibit(uow, asker.actor, await fetch(uow, asker.actor, Report, input.id))


async def list_issues(uow: Uow, asker: Asker, input: Issues) -> str:
    """Lists the newest issues."""
    page = await issues_in(asker.actor, asker.workspace_id, input.status).page(uow, LISTED)
    rows = (f"{each.id} {each.reporter.name}: {each.summary} ({each.status})" for each in page.nodes)
    return _listed(rows, page.has_next_page)


async def read_issue(uow: Uow, asker: Asker, input: ById) -> Exhibit:
    """An issue in full."""
    return exhibits.issue_exhibit(await fetch(uow, asker.actor, Issue, input.id))


async def propose_edit(uow: Uow, asker: Asker, input: Proposal) -> str:
    """Proposes a change to one definition's file. A person sees the diff, and approves or rejects it."""
    item = await fetch(uow, asker.actor, Item, input.item_id, Right.REVIEW)
    source = await proposing.editable_source(uow, item)
    content = source.content
    for number, replacement in enumerate(input.replacements, 1):
        if replacement.old and (count := content.count(replacement.old)) != 1:
            raise Invalid(
                f"`old` of replacement {number} occurs {count} times in the file, and must occur once"
            )
        content = (
            content.replace(replacement.old, replacement.new)
            if replacement.old
            else content + replacement.new
        )
    proposal = {
        "item_id": item.id,
        "base_version": source.version,
        "content": content,
        "summary": input.summary,
    }
    edit = await proposing.propose_edit(uow, asker.actor, proposing.EditProposeInput.parse(proposal))
    if edit.created_at == uow.now:
        edit.by_coach, edit.turn_id = True, asker.turn_id
    found = "".join(
        f"\n- line {each['line']}, {each['severity']}: {each['message']}"
        for each in (edit.findings or [])[:20]
    )
    return (
        f"Proposed as {edit.id}. It waits for approval.{found and ' The scanner says of the result:'}{found}"
    )


TOOLS: dict[str, Callable[[Uow, Asker, Any], Awaitable[Exhibit | str]]] = {
    "list_definitions": list_definitions,
    "read_definition": read_definition,
    "list_runs": list_runs,
    "read_run": read_run,
    "list_reports": list_reports,
    "read_report": read_report,
    "list_issues": list_issues,
    "read_issue": read_issue,
    "propose_edit": propose_edit,
}


def input_of(name: str) -> type[Input]:
    if name not in TOOLS:
        raise NotFound(f"there is no such tool; there are {', '.join(TOOLS)}")
    model: type[Input] = get_type_hints(TOOLS[name])["input"]
    return model


def described_tools() -> list[tuple[str, str, dict[str, Any]]]:
    return [(name, tool.__doc__ or "", input_of(name).model_json_schema()) for name, tool in TOOLS.items()]


async def _agent_id(uow: Uow, asker: Asker, name: str | None) -> str | None:
    if name is None:
        return None
    if agent := await agent_named(uow, asker.workspace_id, name):
        return agent.id
    raise NotFound(f"no agent here is called {name}")


def _listed(rows: Iterable[str], more: bool) -> str:
    text = "\n".join(" ".join(row.split()) for row in rows)
    return exhibits.fenced(text) + "\nThere are more." * more if text else "There are none."
