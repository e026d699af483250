"""The facts of each item. `facts_of` is the way in; its cost does not grow with the number of runs."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass, replace
from enum import StrEnum, auto

from sqlalchemy import Float, cast, func, select

from nightdesk.definitions import Kind
from nightdesk.domain.agents.models import Agent
from nightdesk.domain.desk import Uow
from nightdesk.domain.health.catalogue import Catalogue, read_catalogue
from nightdesk.domain.health.evals import Evals, EvalStanding, read_evals
from nightdesk.domain.health.run_stats import RunStats, WorkspaceRuns, read_runs, runs_of
from nightdesk.domain.health.signal_counts import (
    SignalCounts,
    read_signals,
    skill_uses_are_recorded,
    together,
)
from nightdesk.domain.health.tallies import window_start
from nightdesk.domain.issues.models import IS_OPEN, Issue
from nightdesk.domain.items.linking import KINDS_THAT_RUN, slugs_of
from nightdesk.domain.items.models import Item
from nightdesk.domain.reports.models import Grading, Report, ReportStatus, ReportType


class ItemUsage(StrEnum):
    """UNUSED takes evidence: where nothing here records such use, an item has NO_DATA."""

    USED = auto()
    UNUSED = auto()
    NO_DATA = auto()


@dataclass(frozen=True)
class Reviews:
    """What people made of an agent's work."""

    grade_count: int = 0
    average_grade: float | None = None
    open_issue_count: int = 0


@dataclass(frozen=True)
class ItemFacts:
    """Counts are over the last 30 days. None means that the item's kind has no such fact."""

    item: Item
    # The reporter whose runs and reviews these are.
    agent: Agent | None
    # `median_durations` and `runs_in` take its `scope`.
    runs: RunStats | None
    reviews: Reviews | None
    evals: EvalStanding | None
    signals: SignalCounts
    usage: ItemUsage
    referenced_by: list[Item]

    @property
    def unreferenced(self) -> bool:
        """A skill that no definition names. Most skills are like this, and trigger by their description."""
        return self.item.kind is Kind.SKILL and all(each.kind is Kind.EVAL for each in self.referenced_by)

    @property
    def activity(self) -> int:
        """Its runs and its signals."""
        return (self.runs.count if self.runs else 0) + self.signals.total


async def facts_of(uow: Uow, items: Collection[Item]) -> dict[str, ItemFacts]:
    """By item id, in a fixed number of queries a workspace. The caller has checked who asks."""
    workspace_ids = {item.workspace_id for item in items}
    records = {id: await read_records(uow, id, only=items) for id in workspace_ids}
    return {item.id: records[item.workspace_id].facts_of(item) for item in items}


@dataclass
class Records:
    """Everything in a workspace that facts are drawn from."""

    catalogue: Catalogue
    runs: WorkspaceRuns
    signals: dict[tuple[Kind, str], SignalCounts]
    skill_uses_are_recorded: bool
    evals: Evals
    reviews: dict[str, Reviews]

    def __post_init__(self) -> None:
        self._referrers: dict[str, list[Item]] = defaultdict(list)
        for item in self.catalogue.items:
            for target in dict.fromkeys(self.catalogue.referred_to_by(item)):
                self._referrers[target.id].append(item)
        self._kinds_with_runs = {kind for kind, _ in self.runs.named}

    def facts_of(self, item: Item) -> ItemFacts:
        agent, slugs = self.catalogue.agent_of(item), slugs_of(item)
        runs = None
        if agent:
            runs = self.runs.of(Kind.AGENT, [agent.id])
        elif item.kind in KINDS_THAT_RUN:
            runs = self.runs.of(item.kind, slugs or [item.name])
        signals = together([counts for slug in slugs if (counts := self.signals.get((item.kind, slug)))])
        return ItemFacts(
            item=item,
            agent=agent,
            runs=runs,
            reviews=self.reviews.get(agent.id, Reviews()) if agent else None,
            evals=self.evals.by_item.get(item.id),
            signals=signals,
            usage=self._usage(item, runs, signals),
            referenced_by=self._referrers.get(item.id, []),
        )

    def _usage(self, item: Item, runs: RunStats | None, signals: SignalCounts) -> ItemUsage:
        used, would_show = signals.ever or bool(runs and runs.ever), False
        match item.kind:
            case Kind.SKILL:
                would_show = self.skill_uses_are_recorded
            case Kind.WORKFLOW:
                would_show = Kind.WORKFLOW in self._kinds_with_runs
            case Kind.WORKER:
                used = bool(signals.total or (runs and runs.count))
                would_show = Kind.WORKER in self._kinds_with_runs and item.traits.get("enabled") is not False
            case Kind.RULE:
                agents = item.traits.get("agents")
                if agents and not any(map(self.catalogue.knows_agent, agents)):
                    used, would_show = bool(signals.total), True
            case Kind.EVAL:
                used = bool(self.evals.by_item.get(item.id, EvalStanding()).results)
        return ItemUsage.USED if used else ItemUsage.UNUSED if would_show else ItemUsage.NO_DATA


async def read_records(uow: Uow, workspace_id: str, only: Collection[Item] | None = None) -> Records:
    """With `only`, they are enough for the facts of those items alone."""
    catalogue = await read_catalogue(uow, workspace_id)
    which, slugs = [], None
    has_skills = only is None or any(item.kind is Kind.SKILL for item in only)
    if only is not None:
        agent_ids = [agent.id for item in only if (agent := catalogue.agent_of(item))]
        which = [runs_of(agent_ids, {item.kind for item in only})]
        slugs = {slug for item in only for slug in slugs_of(item)}
    return Records(
        catalogue,
        await read_runs(uow, workspace_id, *which),
        await read_signals(uow, workspace_id, slugs),
        has_skills and await skill_uses_are_recorded(uow, workspace_id),
        await read_evals(uow, workspace_id, catalogue),
        await _read_reviews(uow, workspace_id),
    )


async def _read_reviews(uow: Uow, workspace_id: str) -> dict[str, Reviews]:
    graded = (
        select(Report.agent_id, func.count(), cast(func.avg(Report.grade), Float))
        .where(Report.workspace_id == workspace_id, Report.created_at >= window_start(uow.now))
        # Naming every type and status lets the index lead straight to the graded reports.
        .where(Report.type.in_(ReportType), Report.status.in_(ReportStatus), Report.grading == Grading.GRADED)
        .group_by(Report.agent_id)
    )
    still_open = (
        select(Issue.agent_id, func.count())
        .where(Issue.workspace_id == workspace_id, IS_OPEN)
        .group_by(Issue.agent_id)
    )
    reviews = {agent_id: Reviews(count, average) for agent_id, count, average in await uow.db.execute(graded)}
    for agent_id, count in await uow.db.execute(still_open):
        if agent_id:
            reviews[agent_id] = replace(reviews.get(agent_id, Reviews()), open_issue_count=count)
    return reviews
