from pydantic import BaseModel

from nightdesk.api.mcp.tool import Call, Tool
from nightdesk.domain.issues import filing
from nightdesk.domain.issues.filing import IssueReportInput
from nightdesk.domain.issues.models import IssueStatus


class Filed(BaseModel):
    success: bool = True
    issue_id: str
    status: IssueStatus


async def report_issue(call: Call, input: IssueReportInput) -> Filed:
    """Ask a person for help with something that you cannot mend yourself, such as a tool that keeps
    failing, a reply that was cut off or an API's error. It waits in their Inbox until they resolve it."""
    issue = await filing.report_issue(call.uow, call.actor, input)
    return Filed(issue_id=issue.id, status=issue.status)


TOOLS = [Tool(report_issue)]
