"""An agent looks up what others reported."""

from collections.abc import Sequence
from typing import Annotated, NamedTuple

from pydantic import Field
from sqlalchemy import select

from nightdesk.domain.access.rights import Actor, Right
from nightdesk.domain.agents.acting import InNamedWorkspace, named_workspace_id
from nightdesk.domain.agents.models import Agent
from nightdesk.domain.agents.naming import agent_named
from nightdesk.domain.desk import Uow
from nightdesk.domain.inputs import Name, Text
from nightdesk.domain.paging import MAX_PAGE_SIZE
from nightdesk.domain.periods import Period
from nightdesk.domain.refusals import NotFound
from nightdesk.domain.reports.filtering import ReportFilter
from nightdesk.domain.reports.listing import list_reports
from nightdesk.domain.reports.models import Report, ReportStatus, ReportType
from nightdesk.domain.reports.searching import find_openings, highlights


class LatestReportInput(InNamedWorkspace):
    agent_name: Name
    """The handle or name of any agent in the workspace, yourself included."""
    report_type: ReportType | None = None
    """Only reports of this type."""


class ReportSearchInput(InNamedWorkspace):
    query: Annotated[str, Text(500, blank=True, redacted=False)] = ""
    """Words that must all be in a report. `deploy*` matches the start of a word. Without any, all match."""
    agent_name: Name | None = None
    """Only this agent's reports."""
    report_type: ReportType | None = None
    status: ReportStatus | None = None
    period: Period | None = None
    limit: Annotated[int, Field(ge=1, le=MAX_PAGE_SIZE)] = 10
    after: Annotated[str, Text(200, redacted=False)] | None = None
    """The `next_after` of the page before."""


class Found(NamedTuple):
    excerpts: Sequence[tuple[Report, str]]
    next_after: str | None


async def latest_report(uow: Uow, actor: Actor, input: LatestReportInput) -> Report:
    """The newest that the agent wrote, else the newest automatic one."""
    workspace_id = await named_workspace_id(uow, actor, input, Right.READ)
    agent = await _agent(uow, workspace_id, input.agent_name)
    reports = select(Report).filter_by(agent_id=agent.id).order_by(Report.created_at.desc(), Report.id.desc())
    reports = reports.filter_by(type=input.report_type) if input.report_type else reports
    report = await uow.db.scalar(reports.where(~Report.automatic).limit(1))
    if report := report or await uow.db.scalar(reports.limit(1)):
        return report
    raise NotFound(" ".join(filter(None, [f"{agent.name} has no", input.report_type, "report yet"])))


async def search_reports(uow: Uow, actor: Actor, input: ReportSearchInput) -> Found:
    workspace_id = await named_workspace_id(uow, actor, input, Right.READ)
    agent = await _agent(uow, workspace_id, input.agent_name) if input.agent_name else None
    chosen = ReportFilter(
        agent_id=agent.id if agent else None,
        type=input.report_type,
        status=input.status,
        period=input.period,
        search=input.query,
    )
    page = await list_reports(actor, workspace_id, chosen).page(uow, input.limit, input.after)
    openings = dict(await find_openings(uow, actor, [report.id for report in page.nodes]))
    excerpts = [
        (report, "".join(part.text for part in found.excerpt))
        for report in page.nodes
        for found in [highlights(input.query, report, openings.get(report.id, ""))]
    ]
    return Found(excerpts, page.end_cursor if page.has_next_page else None)


async def _agent(uow: Uow, workspace_id: str, name: str) -> Agent:
    if agent := await agent_named(uow, workspace_id, name):
        return agent
    handles = select(Agent.handle).filter_by(workspace_id=workspace_id).order_by(Agent.handle).limit(50)
    known = ", ".join(await uow.db.scalars(handles)) or "none"
    raise NotFound(f"agent `{name}` not found; this workspace has {known}", field="agent_name")
