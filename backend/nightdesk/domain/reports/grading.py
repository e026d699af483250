from collections.abc import Sequence
from typing import Annotated

from pydantic import AfterValidator, Field
from sqlalchemy import bindparam, func, update

from nightdesk.domain.access.rights import Actor, Right, fetch, find_snapshots
from nightdesk.domain.desk import Subject, Uow
from nightdesk.domain.inputs import ById, Id, Input, Text
from nightdesk.domain.paging import MAX_PAGE_SIZE
from nightdesk.domain.refusals import NotFound
from nightdesk.domain.reports.models import Report
from nightdesk.infra.tables import one_of

_GRADED = {
    Report.grade: bindparam("given"),
    Report.grade_notes: func.nullif(func.coalesce(bindparam("said"), Report.grade_notes), ""),
    Report.graded_by_id: bindparam("by"),
    Report.graded_at: bindparam("now"),
    Report.first_graded_at: func.coalesce(Report.first_graded_at, bindparam("now")),
}
# One statement, so that the tallies are locked once, and after the reports.
_GRADE = update(Report).where(one_of(Report.id, "ids")).values(_GRADED).returning(Report.id, *_GRADED)


def _on_the_scale(grade: int) -> int:
    if not 1 <= grade <= 5:
        raise ValueError("must be between 1 and 5")
    return grade


class _Grade(Input):
    grade: Annotated[int, AfterValidator(_on_the_scale)]
    """From 1 (poor) to 5 (excellent)."""
    notes: Annotated[str, Text(4000, blank=True)] | None = None
    """Left out, earlier notes stay. An empty text removes them."""


class ReportGradeInput(_Grade):
    report_id: Id


class ReportGradeManyInput(_Grade):
    report_ids: Annotated[list[Id], Field(min_length=1, max_length=MAX_PAGE_SIZE)]
    """Up to 100."""


async def grade_report(uow: Uow, actor: Actor, input: ReportGradeInput) -> Report:
    """Grades a report, or changes its grade."""
    [report] = await _grade(uow, actor, [input.report_id], input)
    return report


async def grade_reports(uow: Uow, actor: Actor, input: ReportGradeManyInput) -> Sequence[Report]:
    """Gives several reports the same grade: all of them, or none."""
    return await _grade(uow, actor, input.report_ids, input, "report_ids")


async def clear_grade(uow: Uow, actor: Actor, input: ById) -> Report:
    """Takes back a report's grade and its notes."""
    report = await fetch(uow, actor, Report, input.id, Right.REVIEW, lock=True)
    report.grade = report.grade_notes = report.graded_by_id = report.graded_at = report.first_graded_at = None
    uow.changed(Subject.REPORTS, report.workspace_id)
    return report


async def _grade(
    uow: Uow, actor: Actor, ids: list[str], input: _Grade, field: str | None = None
) -> Sequence[Report]:
    reports = {report.id: report for report in await find_snapshots(uow, actor, Report, ids)}
    if len(reports) < len(set(ids)):
        raise NotFound("report not found", field=field)
    for report in reports.values():
        actor.require(Right.REVIEW, report.workspace_id)
        uow.changed(Subject.REPORTS, report.workspace_id)
    values = {"given": input.grade, "said": input.notes, "by": actor.user_id, "now": uow.now}
    for row in await uow.rows(_GRADE, ids=ids, **values):
        vars(reports[row.id]).update(row._asdict())
    return list(reports.values())
