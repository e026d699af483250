"""One report: its file, and the reports before it."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from sqlalchemy import FromClause, ScalarSelect, and_, case, func, select, true, tuple_
from sqlalchemy.dialects.postgresql import array
from sqlalchemy.orm import InstrumentedAttribute, aliased

from nightdesk.domain.access.rights import Actor, visible
from nightdesk.domain.desk import Uow
from nightdesk.domain.files.models import File
from nightdesk.domain.reports.models import Grading, Report, ReportStatus
from nightdesk.domain.runs.joining import rows_of_runs

HISTORY_LENGTH = 30


@dataclass(frozen=True)
class MetricPoint:
    report_id: str
    at: datetime
    value: float


@dataclass(frozen=True)
class MetricHistory:
    name: str
    points: list[MetricPoint]


async def files_of_reports(uow: Uow, actor: Actor, report_ids: Collection[str]) -> Sequence[File]:
    """Each one's own file, unless retention deleted it."""
    own = and_(File.workspace_id == Report.workspace_id, File.path == Report.file_path)
    query = select(File).join(Report, own).where(Report.id.in_(report_ids), File.report_id == Report.id)
    return (await uow.db.scalars(query.where(visible(actor, Report)))).all()


async def reports_of_runs(uow: Uow, actor: Actor, run_ids: Collection[str]) -> Sequence[Report]:
    return await rows_of_runs(uow, actor, Report, run_ids)


async def earlier_reports(uow: Uow, actor: Actor, report_ids: Collection[str]) -> Sequence[Any]:
    """For each report, the id, time and metrics of its forerunners, newest first."""
    earlier = _forerunners()
    query = select(Report.id.label("later_id"), earlier).select_from(Report).join(earlier, true())
    query = query.where(Report.id.in_(report_ids), visible(actor, Report))
    return (await uow.db.execute(query.order_by(earlier.c.created_at.desc(), earlier.c.id.desc()))).all()


def metric_histories(report: Report, earlier: Sequence[Any]) -> list[MetricHistory]:
    series = [*reversed(earlier), report]
    return [
        MetricHistory(
            name,
            [
                MetricPoint(each.id, each.created_at, each.metrics[name])
                for each in series
                if _is_number(each.metrics.get(name))
            ],
        )
        for name, value in report.metrics.items()
        if _is_number(value)
    ]


def _forerunners() -> FromClause:
    """An agent's own reports and the automatic ones have little in common, so each is a series apart.
    As in `listing`, this merges the heads of an index's runs, and reads nothing else of an agent's past."""
    other, whole = aliased(Report), aliased(Report)
    ungraded = case((Report.automatic, Grading.OPTIONAL.name), else_=Grading.WAITING.name)
    status, grading = (
        func.unnest(array(values)).table_valued("value").render_derived()
        for values in ([status.name for status in ReportStatus], [ungraded, Grading.GRADED.name])
    )

    def read(column: InstrumentedAttribute[Any], id: Any) -> ScalarSelect[Any]:
        return select(column).where(whole.id == id).correlate_except(whole).scalar_subquery()

    head = (
        select(other.id, other.created_at)
        .where(other.agent_id == Report.agent_id, other.type == Report.type)
        .where(other.status == status.c.value, other.grading == grading.c.value)
        .where(tuple_(other.created_at, other.id) < tuple_(Report.created_at, Report.id))
        .where(read(whole.automatic, other.id) == Report.automatic)
        .order_by(other.created_at.desc(), other.id.desc())
        .limit(HISTORY_LENGTH - 1)
        .correlate_except(other)
        .lateral()
    )
    return (
        select(head, read(whole.metrics, head.c.id).label("metrics"))
        .select_from(status.join(grading, true()).join(head, true()))
        .order_by(head.c.created_at.desc(), head.c.id.desc())
        .limit(HISTORY_LENGTH - 1)
        .correlate(Report)
        .lateral()
    )


def _is_number(value: Any) -> bool:
    # JSON's integers have no bound, and a float has.
    return type(value) in (int, float) and abs(value) < 1e308
