"""Did it help? What became of the runs that started while each version of a definition stood."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import ARRAY, DateTime, Float, case, cast, func, literal, select

from nightdesk.domain.access.rights import Actor
from nightdesk.domain.desk import Uow
from nightdesk.domain.health.facts import facts_of
from nightdesk.domain.health.run_stats import Outcomes, runs_in
from nightdesk.domain.items.models import Item, ItemVersion
from nightdesk.domain.items.reading import list_versions
from nightdesk.domain.reports.models import Report
from nightdesk.domain.runs.models import FAILURES, Run, RunStatus
from nightdesk.domain.verdicts.models import Verdict

LATEST_VERSIONS = 20


@dataclass
class Impact:
    version: ItemVersion
    until: datetime | None
    run_count: int = 0
    ended_run_count: int = 0
    success_rate: float | None = None
    priced_run_count: int = 0
    cost_per_run_usd: float | None = None
    graded_run_count: int = 0
    average_grade: float | None = None
    judge_score: float | None = None

    def count(self, runs: Outcomes) -> None:
        self.run_count, self.ended_run_count, self.priced_run_count = runs.count, runs.ended, runs.priced
        self.success_rate, self.cost_per_run_usd = runs.success_rate, runs.cost_per_run_usd


async def impacts_of(uow: Uow, actor: Actor, item: Item) -> Sequence[Impact]:
    """Newest first. Runs from before the first sync belong to no known version, and are left out."""
    versions = list(reversed((await list_versions(item).page(uow, LATEST_VERSIONS)).nodes))
    starts = [version.created_at for version in versions]
    impacts = [Impact(*pair) for pair in zip(versions, [*starts[1:], None], strict=True)]
    verdicts = (
        select(Verdict.version, Verdict.overall).filter_by(item_id=item.id).order_by(Verdict.created_at)
    )
    scores = {verdict.version: verdict.overall for verdict in await uow.db.execute(verdicts)}
    for impact in impacts:
        impact.judge_score = scores.get(impact.version.version)
    if stats := (await facts_of(uow, [item]))[item.id].runs:
        place = func.width_bucket(Run.started_at, literal(starts, ARRAY(DateTime(timezone=True)))) - 1
        # As in the health facts: an unverified run has failed, and each missed time counts.
        status = case((Run.shortfall.is_(None), Run.status), else_=RunStatus.FAILED.name).label("status")
        weight = func.coalesce(Run.missed_count, 1).label("weight")
        runs = (
            runs_in(actor, stats.scope)
            .rows.with_only_columns(Run.id, Run.cost_usd, status, weight, place.label("place"))
            .where(Run.started_at >= starts[0], Run.status != RunStatus.SKIPPED)
            .subquery()
        )
        sums = {
            "count": func.sum(runs.c.weight),
            "succeeded": func.count().filter(runs.c.status == RunStatus.SUCCEEDED),
            "failed": func.coalesce(func.sum(runs.c.weight).filter(runs.c.status.in_(FAILURES)), 0),
            "stopped": func.count().filter(runs.c.status == RunStatus.STOPPED),
            "priced": func.count(runs.c.cost_usd),
            "known_cost": func.coalesce(func.sum(runs.c.cost_usd), 0),
        }
        outcomes = select(runs.c.place, *sums.values()).group_by(runs.c.place)
        for number, *figures in await uow.db.execute(outcomes):
            impacts[number].count(Outcomes(**dict(zip(sums, figures, strict=True))))
        grades = (
            select(runs.c.place, func.count(runs.c.id.distinct()), cast(func.avg(Report.grade), Float))
            .join_from(runs, Report, Report.run_id == runs.c.id)
            .where(Report.grade.is_not(None))
        )
        for number, count, average in await uow.db.execute(grades.group_by(runs.c.place)):
            impacts[number].graded_run_count, impacts[number].average_grade = count, average
    return impacts[::-1]
