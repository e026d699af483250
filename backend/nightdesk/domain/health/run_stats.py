"""How the runs of the last 30 days went: for each agent, workflow and worker, and for the workspace."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from datetime import date, timedelta
from typing import NamedTuple

from sqlalchemy import ARRAY, BigInteger, Float, Text, cast, func, literal, or_, select, true

from nightdesk.definitions import Kind
from nightdesk.domain.access.rights import Actor, visible
from nightdesk.domain.desk import Uow
from nightdesk.domain.health.models import RunTally
from nightdesk.domain.health.tallies import DAYS, first_day, window_start
from nightdesk.domain.paging import Listing
from nightdesk.domain.runs.models import FAILURES, Run, RunStatus
from nightdesk.domain.slugs import slugify

FAILING_SHARE = 0.2
MEDIAN_OF_LATEST = 1000

_COLUMNS = {Kind.AGENT: Run.agent_id, Kind.WORKFLOW: Run.workflow, Kind.WORKER: Run.worker}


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

    def add(self, other: "Outcomes") -> None:
        self.count += other.count
        self.succeeded += other.succeeded
        self.failed += other.failed
        self.stopped += other.stopped
        self.missed += other.missed
        self.priced += other.priced
        self.known_cost += other.known_cost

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


@dataclass(slots=True, kw_only=True)
class RunStats(Outcomes):
    scope: Scope
    first_day: date
    # Whether it has any run at all, within the 30 days or before them.
    ever: bool = False
    by_day: dict[date, Outcomes] = field(default_factory=lambda: defaultdict(Outcomes))
    failed_steps: Counter[str] = field(default_factory=Counter)
    agent_ids: set[str] = field(default_factory=set)

    def add_day(self, day: date, outcomes: Outcomes) -> None:
        self.ever = True
        if day >= self.first_day:
            self.add(outcomes)
            self.by_day[day].add(outcomes)

    @property
    def days(self) -> list[Day]:
        days = [Day(date=self.first_day + timedelta(days=number)) for number in range(DAYS)]
        for day in days:
            if day.date in self.by_day:
                day.add(self.by_day[day.date])
        return days

    @property
    def most_failed_step(self) -> str | None:
        return min(self.failed_steps, key=lambda step: (-self.failed_steps[step], step), default=None)

    @property
    def failing(self) -> bool:
        """A fifth or more of its runs failed: over the 30 days, or on the last day that one ended."""
        last = max((day for day, outcomes in self.by_day.items() if outcomes.ended), default=None)
        if last is None:
            return False
        shares = (period.failed / period.ended for period in (self, self.by_day[last]))
        # However long an agent stays silent, that is one missed run, which a share would never show.
        return max(shares) >= FAILING_SHARE or self.by_day[last].missed > 0


class WorkspaceRuns:
    """`named` holds agents by id, and workflows and workers by the slug of their name."""

    def __init__(self, workspace_id: str, since: date) -> None:
        self._workspace_id, self._since = workspace_id, since
        self.named: dict[tuple[Kind, str], RunStats] = {}
        self.total = self.none(Kind.AGENT)

    def none(self, kind: Kind) -> RunStats:
        return RunStats(scope=Scope(self._workspace_id, kind, ()), first_day=self._since)

    def of(self, kind: Kind, keys: Iterable[str]) -> RunStats:
        found = [self.named[kind, key] for key in keys if (kind, key) in self.named]
        if len(found) == 1:
            return found[0]
        together = self.none(kind)
        for stats in found:
            together.ever = True
            together.scope = together.scope._replace(values=together.scope.values + stats.scope.values)
            together.failed_steps += stats.failed_steps
            together.agent_ids |= stats.agent_ids
            for day, outcomes in stats.by_day.items():
                together.add_day(day, outcomes)
        return together

    def counting(self, agent_id: str, workflow: str | None, worker: str | None) -> list[RunStats]:
        """Every sum that a run with these names belongs to."""
        sums = [self.total]
        for kind, value in (Kind.AGENT, agent_id), (Kind.WORKFLOW, workflow), (Kind.WORKER, worker):
            if value:
                key = kind, value if kind is Kind.AGENT else slugify(value) or value
                stats = self.named.setdefault(key, self.none(kind))
                stats.scope = stats.scope._replace(values=tuple(sorted({*stats.scope.values, value})))
                sums.append(stats)
        return sums


async def read_runs(uow: Uow, workspace_id: str) -> WorkspaceRuns:
    names = RunTally.agent_id, RunTally.workflow, RunTally.worker
    outcomes = [[RunStatus.SUCCEEDED], FAILURES, [RunStatus.STOPPED], [RunStatus.MISSED]]
    counts = [
        func.sum(RunTally.count),
        *(func.coalesce(func.sum(RunTally.count).filter(RunTally.status.in_(each)), 0) for each in outcomes),
        func.sum(RunTally.priced),
    ]
    groups = *names, RunTally.day, RunTally.failed_step
    query = (
        select(*groups, *(cast(count, BigInteger) for count in counts))
        .add_columns(cast(func.sum(RunTally.cost_usd), Float))
        .where(RunTally.workspace_id == workspace_id, RunTally.status != RunStatus.SKIPPED)
        .group_by(*groups)
        .having(counts[0] > 0)
    )
    since = first_day(uow.now)
    runs = WorkspaceRuns(workspace_id, since)
    sums_of: dict[tuple[str, str | None, str | None], list[RunStats]] = {}
    for agent_id, workflow, worker, day, step, *figures in await uow.db.execute(query):
        key, row = (agent_id, workflow, worker), Outcomes(*figures)
        for stats in sums_of.get(key) or sums_of.setdefault(key, runs.counting(*key)):
            stats.add_day(day, row)
            if day >= since:
                stats.agent_ids.add(agent_id)
                if step and row.failed:
                    stats.failed_steps[step] += row.failed
    return runs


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
