from pydantic import BaseModel

from nightdesk.api.mcp.tool import Call, Tool
from nightdesk.domain.access.links import page_path
from nightdesk.domain.access.models import Workspace
from nightdesk.domain.access.rights import fetch
from nightdesk.domain.reports.submitting import ReportSubmitInput, submit_report


class Submitted(BaseModel):
    success: bool = True
    report_id: str
    run_id: str | None
    file_path: str
    view_url: str


async def platform_submit_report(call: Call, input: ReportSubmitInput) -> Submitted:
    """Tell your operators what you did. Call this once at the end of each task or scheduled run,
    also when all was well. They read and grade it, and other agents can build on it."""
    report = await submit_report(call.uow, call.actor, input)
    workspace = await fetch(call.uow, call.actor, Workspace, report.workspace_id)
    return Submitted(
        report_id=report.id,
        run_id=report.run_id,
        file_path=report.file_path,
        view_url=call.url(page_path(workspace, f"reports/{report.id}")),
    )


TOOLS = [Tool(platform_submit_report)]
