"""Figures over reports, read from their tallies."""

from collections import Counter
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from typing import Any

from sqlalchemy import Double, Integer, Subquery, and_, cast, func, literal, select, union_all

from nightdesk.domain.access.rights import Actor, Right
from nightdesk.domain.desk import Uow
from nightdesk.domain.periods import Period
from nightdesk.domain.reports.filtering import ReportFilter, conditions_of
from nightdesk.domain.reports.models import Grading, Report, ReportStatus, ReportType, Tally
from nightdesk.domain.runs.models import Run, RunStatus

ALL_TIME = datetime.fromtimestamp(0, UTC)
TREND_WEEKS = 12
_DAY = timedelta(days=1)


@dataclass(frozen=True)
class Stats:
    workspace_id: str
    filter: ReportFilter
    total: int
    types: Counter[ReportType]
    statuses: Counter[ReportStatus]
    ungraded_count: int
    average_grade: float | None
    written: int
    prompt: int


@dataclass(frozen=True)
class GradeWeek:
    start: datetime
    graded_count: int
    average_grade: float | None


@dataclass(frozen=True)
class StandupSummary:
    reports: Stats
    run_count: int
    cost_usd: float | None
    unpriced_run_count: int
    tokens_per_run: float | None


async def count_reports(uow: Uow, workspace_id: str, filter: ReportFilter) -> int:
    return await uow.db.scalar(select(func.sum(_tallies(uow, workspace_id, filter).c.total))) or 0


async def report_stats(uow: Uow, actor: Actor, workspace_id: str, filter: ReportFilter) -> Stats:
    actor.require(Right.READ, workspace_id)
    type, status, grading, *figures = _tallies(uow, workspace_id, filter).c
    sums = (func.sum(figure).label(figure.name) for figure in figures)
    cells = (await uow.db.execute(select(type, status, grading, *sums).group_by(type, status, grading))).all()

    def totals_by(name: str) -> Counter[Any]:
        totals: Counter[Any] = Counter()
        for cell in cells:
            totals[getattr(cell, name)] += cell.total
        return totals

    gradings = totals_by("grading")
    return Stats(
        workspace_id,
        filter,
        total=gradings.total(),
        types=totals_by("type"),
        statuses=totals_by("status"),
        ungraded_count=gradings[Grading.WAITING],
        average_grade=_ratio(sum(cell.grade_sum for cell in cells), gradings[Grading.GRADED]),
        written=sum(cell.written for cell in cells),
        prompt=sum(cell.prompt for cell in cells),
    )


async def share_graded_within_a_day(uow: Uow, _: Actor, stats: Stats) -> float | None:
    """A report that is ungraded and less than a day old may yet be in time, so it counts neither way."""
    undecided = ReportFilter(agent_id=stats.filter.agent_id, period=Period.DAY, graded=False)
    return _ratio(stats.prompt, stats.written - await count_reports(uow, stats.workspace_id, undecided))


async def grade_trend(uow: Uow, _: Actor, stats: Stats) -> list[GradeWeek]:
    monday = _midnight(uow.now) - timedelta(days=uow.now.weekday())
    starts = [monday - timedelta(weeks=ago) for ago in reversed(range(TREND_WEEKS))]
    week = func.date_trunc("week", Tally.day, "UTC").label("week")
    graded = select(week, func.sum(Tally.total), func.sum(Tally.grade_sum)).where(
        *_of(stats.workspace_id, stats.filter), Tally.day >= starts[0], Tally.grading == Grading.GRADED
    )
    weeks = {start: (count, sum) for start, count, sum in await uow.db.execute(graded.group_by("week"))}
    return [
        GradeWeek(start, count, _ratio(sum, count))
        for start in starts
        for count, sum in [weeks.get(start, (0, 0))]
    ]


async def standup_summary(uow: Uow, actor: Actor, workspace_id: str, agent_id: str) -> StandupSummary:
    actor.require(Right.REVIEW, workspace_id)
    week = ReportFilter.parse({"agent_id": agent_id, "period": Period.WEEK})
    reports = await report_stats(uow, actor, workspace_id, week)
    tokens = func.coalesce(
        cast(Run.input_tokens, Double) + Run.output_tokens, Run.input_tokens, Run.output_tokens
    )
    usage = select(func.count(), func.sum(Run.cost_usd), func.count(Run.cost_usd), func.avg(tokens)).where(
        Run.workspace_id == workspace_id,
        Run.agent_id == week.agent_id,
        Run.started_at >= Period.WEEK.start(uow.now),
        Run.status.not_in([RunStatus.MISSED, RunStatus.SKIPPED]),
    )
    runs, cost, priced, tokens_per_run = (await uow.db.execute(usage)).one()
    return StandupSummary(reports, runs, cost, runs - priced, tokens_per_run)


def _tallies(uow: Uow, workspace_id: str, filter: ReportFilter) -> Subquery:
    """Whole days come from the tallies, and the part of a day at a period's start from the reports."""
    tallies = select(
        Tally.type, Tally.status, Tally.grading, Tally.total, Tally.grade_sum, Tally.written, Tally.prompt
    ).where(*_of(workspace_id, filter), *filter.in_tallies())
    if filter.period is None:
        return tallies.where(Tally.day == ALL_TIME).subquery()
    first_whole_day = _midnight(filter.period.start(uow.now)) + _DAY
    is_prompt = and_(~Report.automatic, Report.first_graded_at <= Report.created_at + _DAY)
    before_it = select(
        Report.type,
        Report.status,
        Report.grading,
        literal(1),
        cast(func.coalesce(Report.grade, 0), Integer),
        cast(~Report.automatic, Integer),
        cast(is_prompt.is_(True), Integer),
    ).where(*conditions_of(**filter.values(workspace_id)), Report.created_at < first_whole_day)
    return union_all(tallies.where(Tally.day >= first_whole_day), before_it).subquery()


def _of(workspace_id: str, filter: ReportFilter) -> list[Any]:
    return [Tally.workspace_id == workspace_id, Tally.agent_id == (filter.agent_id or "")]


def _midnight(time: datetime) -> datetime:
    return time.replace(hour=0, minute=0, second=0, microsecond=0)


def _ratio(part: int, whole: int) -> float | None:
    return part / whole if whole > 0 else None
