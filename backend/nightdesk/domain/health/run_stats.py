"""How the runs of the last 30 days went: for each agent, workflow and worker, and for the workspace."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date, timedelta
from functools import cached_property
from typing import Any, NamedTuple

from sqlalchemy import (
    ARRAY,
    BigInteger,
    ColumnElement,
    Float,
    Text,
    bindparam,
    cast,
    func,
    literal,
    or_,
    select,
    true,
)
from sqlalchemy.orm import InstrumentedAttribute

from nightdesk.definitions import Kind
from nightdesk.domain.access.rights import Actor, Right, visible
from nightdesk.domain.desk import Uow
from nightdesk.domain.health.models import RunTally
from nightdesk.domain.health.tallies import DAYS, first_day, window_start
from nightdesk.domain.paging import Listing
from nightdesk.domain.runs.models import FAILURES, Run, RunStatus
from nightdesk.domain.slugs import slugify
from nightdesk.infra.tables import among

FAILING_SHARE = 0.2
MEDIAN_OF_LATEST = 1000

_COLUMNS = {Kind.AGENT: Run.agent_id, Kind.WORKFLOW: Run.workflow, Kind.WORKER: Run.worker}

# An agent's id, a workflow and a worker.
Names = tuple[Any, ...]
Figures = tuple[Any, ...]


class Scope(NamedTuple):
    """Which runs are meant: an agent's by its id, and others by each spelling of their name."""

    workspace_id: str
    kind: Kind
    values: tuple[str, ...]


@dataclass(slots=True)
class Outcomes:
    """Skipped runs are left out. A run that timed out or was missed has failed."""

    count: int = 0
    succeeded: int = 0
    failed: int = 0
    stopped: int = 0
    missed: int = 0
    priced: int = 0
    known_cost: float = 0

    @property
    def ended(self) -> int:
        return self.succeeded + self.failed + self.stopped

    @property
    def success_rate(self) -> float | None:
        return self.succeeded / self.ended if self.ended else None

    @property
    def cost_usd(self) -> float | None:
        return round(self.known_cost, 9) if self.priced else None

    @property
    def cost_per_run_usd(self) -> float | None:
        return round(self.known_cost / self.priced, 9) if self.priced else None


@dataclass(slots=True, kw_only=True)
class Day(Outcomes):
    date: date


@dataclass
class Series:
    """The runs that have one agent, one workflow and one worker in common."""

    agent_id: str
    # Within the 30 days, the figures of `Outcomes`. Plain tuples, because a large workspace has thousands.
    by_day: dict[date, Figures] = field(default_factory=dict)
    failed_steps: Counter[str] = field(default_factory=Counter)

    @cached_property
    def figures(self) -> Figures:
        return _summed(self.by_day.values())


@dataclass(slots=True, kw_only=True)
class RunStats(Outcomes):
    scope: Scope
    first_day: date
    series: Sequence[Series]

    @property
    def ever(self) -> bool:
        """Whether it has any run at all, within the 30 days or before them."""
        return bool(self.series)

    @property
    def agent_ids(self) -> set[str]:
        return {each.agent_id for each in self.series if each.by_day}

    @property
    def days(self) -> list[Day]:
        return [self._on(day) for day in _days_from(self.first_day)]

    @property
    def most_failed_step(self) -> str | None:
        steps = Counter[str]()
        for each in self.series:
            steps.update(each.failed_steps)
        return min(steps, key=lambda step: (-steps[step], step), default=None)

    @property
    def failing(self) -> bool:
        """A fifth or more of its runs failed: over the 30 days, or on the last day that one ended."""
        days = sorted({day for each in self.series for day in each.by_day}, reverse=True)
        last = next((day for day in map(self._on, days) if day.ended), None)
        if last is None:
            return False
        # However long an agent stays silent, that is one missed run, which a share would never show.
        return (
            max(period.failed / period.ended for period in (self, last)) >= FAILING_SHARE or last.missed > 0
        )

    def _on(self, day: date) -> Day:
        return Day(*_summed(each.by_day[day] for each in self.series if day in each.by_day), date=day)


def _summed(figures: Iterable[Figures]) -> Figures:
    return tuple(map(sum, zip(*figures, strict=True)))


class WorkspaceRuns:
    """`named` holds agents by id, and workflows and workers by the slug of their name."""

    def __init__(self, workspace_id: str, since: date, series: Mapping[Names, Series]) -> None:
        self._workspace_id, self._since = workspace_id, since
        groups: dict[tuple[Kind, str], list[tuple[str, Series]]] = defaultdict(list)
        for names, each in series.items():
            for kind, value in zip(_COLUMNS, names, strict=True):
                if value:
                    groups[kind, value if kind is Kind.AGENT else slugify(value) or value].append(
                        (value, each)
                    )
        self.total = self._stats(Kind.AGENT, (), list(series.values()))
        self.named = {
            (kind, key): self._stats(kind, sorted({value for value, _ in group}), [each for _, each in group])
            for (kind, key), group in groups.items()
        }

    def of(self, kind: Kind, keys: Iterable[str]) -> RunStats:
        found = [self.named[kind, key] for key in keys if (kind, key) in self.named]
        if len(found) == 1:
            return found[0]
        values = [value for stats in found for value in stats.scope.values]
        return self._stats(kind, values, [each for stats in found for each in stats.series])

    def _stats(self, kind: Kind, values: Iterable[str], series: Sequence[Series]) -> RunStats:
        figures = _summed(each.figures for each in series if each.by_day)
        scope = Scope(self._workspace_id, kind, tuple(values))
        return RunStats(*figures, scope=scope, first_day=self._since, series=series)


def _sum(column: InstrumentedAttribute[int], *statuses: RunStatus) -> ColumnElement[int]:
    # PostgreSQL would add up integers of this size as decimals, which is slower.
    total = func.sum(cast(column, Float))
    return cast(
        func.coalesce(total.filter(RunTally.status.in_(statuses)) if statuses else total, 0), BigInteger
    )


_NAMES = RunTally.agent_id, RunTally.workflow, RunTally.worker
_COUNT = _sum(RunTally.count)
_OUTCOMES = [RunStatus.SUCCEEDED], FAILURES, [RunStatus.STOPPED], [RunStatus.MISSED]
_FIGURES: list[ColumnElement[Any]] = [_COUNT, *(_sum(RunTally.count, *statuses) for statuses in _OUTCOMES)]
_FIGURES += _sum(RunTally.priced), cast(func.sum(RunTally.cost_usd), Float)
_NOT_SKIPPED = RunTally.status != RunStatus.SKIPPED
_DAYS = select(*_NAMES, RunTally.day, *_FIGURES).group_by(*_NAMES, RunTally.day).having(_COUNT > 0)
_TOTALS = (
    select(RunTally.day, *_FIGURES)
    .where(RunTally.workspace_id == bindparam("workspace"), RunTally.day >= bindparam("since"), _NOT_SKIPPED)
    .group_by(RunTally.day)
)
_FAILED_STEPS = (
    select(*_NAMES, RunTally.failed_step, _COUNT)
    .where(RunTally.status.in_(FAILURES), RunTally.failed_step != "")
    .group_by(*_NAMES, RunTally.failed_step)
    .having(_COUNT > 0)
)


async def read_runs(uow: Uow, workspace_id: str, *which: ColumnElement[bool]) -> WorkspaceRuns:
    """With `which`, from `runs_of`, only the stats that it names are whole."""
    since, series = first_day(uow.now), dict[Names, Series]()
    here = RunTally.workspace_id == workspace_id, _NOT_SKIPPED, *which
    for row in await uow.rows(_DAYS.where(*here)):
        names, day = row[:3], row[3]
        each = series.get(names) or series.setdefault(names, Series(names[0]))
        if day >= since:
            each.by_day[day] = row[4:]
    for *key, step, count in await uow.rows(_FAILED_STEPS.where(*here, RunTally.day >= since)):
        if failing := series.get(tuple(key)):
            failing.failed_steps[str(step)] = count
    return WorkspaceRuns(workspace_id, since, series)


async def read_days(uow: Uow, actor: Actor, workspace_id: str) -> list[Day]:
    actor.require(Right.REVIEW, workspace_id)
    since = first_day(uow.now)
    figures = {row[0]: row[1:] for row in await uow.rows(_TOTALS, workspace=workspace_id, since=since)}
    return [Day(*figures.get(day, ()), date=day) for day in _days_from(since)]


def _days_from(first: date) -> list[date]:
    return [first + timedelta(days=number) for number in range(DAYS)]


def runs_of(agent_ids: Iterable[str] = (), kinds: Collection[Kind] = ()) -> ColumnElement[bool]:
    """Those of some agents, and of every workflow or worker where that kind is named."""
    columns = {Kind.WORKFLOW: RunTally.workflow, Kind.WORKER: RunTally.worker}
    named = (column.is_not(None) for kind, column in columns.items() if kind in kinds)
    return or_(among(RunTally.agent_id, agent_ids), *named)


async def median_durations(uow: Uow, scopes: Collection[Scope]) -> dict[Scope, float]:
    """In milliseconds. A median cannot be summed by day, so it is of each scope's latest runs."""
    medians: dict[Scope, float] = {}
    for kind, column in _COLUMNS.items():
        asked = [scope for scope in scopes if scope.kind is kind and scope.values]
        if not asked:
            continue
        rows = [
            (str(n), scope.workspace_id, value) for n, scope in enumerate(asked) for value in scope.values
        ]
        arrays = (literal(list(each), ARRAY(Text)) for each in zip(*rows, strict=True))
        wanted = func.unnest(*arrays).table_valued("number", "workspace_id", "value").render_derived()
        latest = (
            select(Run.duration_ms)
            .where(Run.workspace_id == wanted.c.workspace_id, column == wanted.c.value)
            .where(Run.started_at >= window_start(uow.now))
            .where(Run.status.not_in([RunStatus.SKIPPED, RunStatus.MISSED]))
            .order_by(Run.started_at.desc())
            .limit(MEDIAN_OF_LATEST)
            .lateral()
        )
        median = func.percentile_cont(0.5).within_group(latest.c.duration_ms)
        query = select(wanted.c.number, cast(median, Float)).join(latest, true()).group_by(wanted.c.number)
        medians |= {asked[int(n)]: value for n, value in await uow.db.execute(query) if value is not None}
    return medians


def runs_in(actor: Actor, scope: Scope) -> Listing[Run]:
    named = or_(False, *(_COLUMNS[scope.kind] == value for value in scope.values))
    return Listing(
        select(Run).where(visible(actor, Run, scope.workspace_id), named), (Run.started_at, Run.id)
    )
