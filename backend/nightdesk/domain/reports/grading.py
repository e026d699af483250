from typing import Annotated

from pydantic import AfterValidator

from nightdesk.domain.access.rights import Actor, Right, fetch
from nightdesk.domain.desk import Subject, Uow
from nightdesk.domain.inputs import Id, Input, Text
from nightdesk.domain.reports.models import Report


def _on_the_scale(grade: int) -> int:
    if not 1 <= grade <= 5:
        raise ValueError("must be between 1 and 5")
    return grade


class ReportGradeInput(Input):
    report_id: Id
    grade: Annotated[int, AfterValidator(_on_the_scale)]
    """From 1 (poor) to 5 (excellent)."""
    notes: Annotated[str, Text(4000, blank=True)] | None = None
    """Left out, earlier notes stay. An empty text removes them."""


async def grade_report(uow: Uow, actor: Actor, input: ReportGradeInput) -> Report:
    """Grades a report, or changes its grade."""
    report = await fetch(uow, actor, Report, input.report_id, Right.REVIEW)
    report.grade, report.graded_by_id, report.graded_at = input.grade, actor.user_id, uow.now
    if input.notes is not None:
        report.grade_notes = input.notes or None
    uow.changed(Subject.REPORTS, report.workspace_id)
    return report
