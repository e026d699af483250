"""What most needs a look, in order."""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum, auto

from nightdesk.definitions import Kind, Severity
from nightdesk.domain.agents.models import Agent
from nightdesk.domain.health.facts import ItemFacts, ItemUsage, Records
from nightdesk.domain.health.runners import Runner
from nightdesk.domain.items.models import Folder, Item, SupportFile


class ConcernReason(StrEnum):
    """Why something needs a look. The most urgent comes first."""

    PROBLEM = auto()
    FAILING_RUNS = auto()
    STALE_EVALS = auto()
    DENIALS = auto()
    UNUSED = auto()


@dataclass(frozen=True)
class Problem:
    folder: Folder
    path: str
    line: int
    message: str
    # None for a file that is not itself an item.
    item: Item | None


@dataclass(frozen=True)
class Concern:
    reason: ConcernReason
    kind: Kind | None
    name: str
    item: Item | None = None
    agent: Agent | None = None
    # Problems, failed runs or denials.
    count: int | None = None
    # The first problem, or the step that fails most.
    detail: str | None = None
    # Failed runs, or signals, for each day.
    days: list[int] | None = None


def problems_of(row: Item | SupportFile) -> list[Problem]:
    item = row if isinstance(row, Item) else None
    return [
        Problem(row.folder, row.path, finding["line"], finding["message"], item)
        for finding in row.findings
        if finding["severity"] == Severity.PROBLEM
    ]


def list_concerns(
    records: Records, facts: list[ItemFacts], runners: list[Runner], files: list[SupportFile]
) -> list[Concern]:
    concerns = [concern for each in facts for concern in _of_item(each)]
    concerns += (
        Concern(ConcernReason.PROBLEM, None, file.path, count=len(problems), detail=problems[0].message)
        for file in files
        if (problems := problems_of(file))
    )
    concerns += (
        Concern(
            ConcernReason.FAILING_RUNS,
            *(runner.kind, runner.name, runner.item, runner.agent),
            count=runner.runs.failed,
            detail=runner.runs.most_failed_step,
            days=[day.failed for day in runner.runs.days],
        )
        for runner in runners
        if runner.runs.failing and not runner.mirrors_agent and not (runner.agent and runner.agent.retired_at)
    )
    concerns += (
        Concern(ConcernReason.DENIALS, kind, slug, count=counts.denials, days=counts.days)
        for (kind, slug), counts in records.signals.items()
        if counts.denials and not records.catalogue.named(kind, slug)
    )
    urgency = list(ConcernReason)
    return sorted(
        concerns, key=lambda each: (urgency.index(each.reason), -(each.count or 0), each.name.lower())
    )


def _of_item(facts: ItemFacts) -> Iterator[Concern]:
    item = facts.item
    about = item.kind, item.name, item, facts.agent
    if problems := problems_of(item):
        yield Concern(ConcernReason.PROBLEM, *about, count=len(problems), detail=problems[0].message)
    if facts.evals and facts.evals.stale:
        yield Concern(ConcernReason.STALE_EVALS, *about)
    if facts.signals.denials:
        yield Concern(ConcernReason.DENIALS, *about, count=facts.signals.denials, days=facts.signals.days)
    if facts.usage is ItemUsage.UNUSED:
        yield Concern(ConcernReason.UNUSED, *about)
