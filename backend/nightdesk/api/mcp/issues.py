from pydantic import BaseModel, Field

from nightdesk.api.mcp.tool import Call, Tool
from nightdesk.domain.issues import filing
from nightdesk.domain.issues.filing import IssueReportInput
from nightdesk.domain.issues.models import IssueSeverity, IssueStatus


class Filed(BaseModel):
    success: bool = True
    issue_id: str
    summary: str
    status: IssueStatus
    severity: IssueSeverity
    known: bool = Field(description="You have reported this before, and need not report it again.")
    occurrence_count: int
    is_regression: bool = Field(description="It came back after it was resolved.")
    operator_note: str | None = Field(description="What an operator last said of it.")


async def report_issue(call: Call, input: IssueReportInput) -> Filed:
    """Ask a person for help with something that you cannot mend yourself, such as a tool that keeps
    failing, a reply that was cut off or an API's error. It waits in their Inbox until they resolve it.
    The reply says whether it is already known, and gives their last note on it."""
    issue = await filing.report_issue(call.uow, call.actor, input)
    return Filed(
        issue_id=issue.id,
        summary=issue.summary,
        status=issue.status,
        severity=issue.severity,
        known=issue.occurrence_count > 1,
        occurrence_count=issue.occurrence_count,
        is_regression=issue.is_regression,
        operator_note=issue.resolution_note,
    )


TOOLS = [Tool(report_issue)]
