from collections.abc import Collection, Sequence

from sqlalchemy import and_, select

from nightdesk.domain.access.rights import Actor, visible
from nightdesk.domain.desk import Desk, Uow
from nightdesk.domain.files.storing import key_of
from nightdesk.domain.inputs import Id, Input
from nightdesk.domain.paging import Listing
from nightdesk.domain.periods import Period
from nightdesk.domain.reports.models import Report, ReportStatus, ReportType
from nightdesk.domain.runs.joining import rows_of_runs
from nightdesk.infra import clock

# An automatic report can be graded, but is not work that waits for a person.
UNGRADED = and_(Report.grade.is_(None), ~Report.automatic)


class ReportFilter(Input):
    agent_id: Id | None = None
    type: ReportType | None = None
    status: ReportStatus | None = None
    graded: bool | None = None
    """False leaves out automatic reports, which wait for no grade."""
    period: Period | None = None


def list_reports(actor: Actor, workspace_id: str, filter: ReportFilter) -> Listing[Report]:
    equal = filter.model_dump(include={"agent_id", "type", "status"}, exclude_none=True)
    reports = select(Report).where(visible(actor, Report, workspace_id)).filter_by(**equal)
    if filter.graded is not None:
        reports = reports.where(Report.grade.is_not(None) if filter.graded else UNGRADED)
    if filter.period:
        reports = reports.where(Report.created_at >= filter.period.start(clock.now()))
    return Listing(reports, (Report.created_at, Report.id))


async def content_of(desk: Desk, report: Report) -> str:
    return (await desk.files.get(key_of(report.workspace_id, report.file_path))).decode()


async def reports_of_runs(uow: Uow, actor: Actor, run_ids: Collection[str]) -> Sequence[Report]:
    return await rows_of_runs(uow, actor, Report, run_ids)
