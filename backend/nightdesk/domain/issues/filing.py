from typing import Annotated

from sqlalchemy import func, select

from nightdesk.domain.access.rights import Actor, fetch, lock_workspace
from nightdesk.domain.agents.idempotency import Idempotent, earlier_result
from nightdesk.domain.desk import Subject, Uow
from nightdesk.domain.inputs import Text
from nightdesk.domain.issues.models import Issue, IssueKind, IssueSeverity, IssueStatus
from nightdesk.domain.refusals import LimitReached
from nightdesk.domain.runs.joining import InRun, agent_and_run
from nightdesk.infra.ids import new_id

MAX_OPEN_ISSUES = 100


class IssueReportInput(InRun, Idempotent):
    summary: Annotated[str, Text(200)]
    """One line that says what is wrong."""
    detail: Annotated[str, Text(4000)]
    """What you tried, what happened, and what a person could do about it."""
    kind: IssueKind
    """tool_failure: a tool fails. truncated: a reply was cut off. api: an API gives errors."""
    severity: IssueSeverity = IssueSeverity.MEDIUM
    """Medium by default."""
    tool_name: Annotated[str, Text(120, blank=True)] | None = None
    """The tool that fails, where you know it."""


async def report_issue(uow: Uow, actor: Actor, input: IssueReportInput) -> Issue:
    """Files an issue, which stays in the operators' Inbox until it is resolved."""
    agent, run = await agent_and_run(uow, actor, input)
    issue_id = new_id("iss")
    if earlier_id := await earlier_result(uow, agent.id, "issue_report", input, issue_id):
        return await fetch(uow, actor, Issue, earlier_id)

    await lock_workspace(uow, agent.workspace_id)
    open_issues = select(func.count()).where(
        Issue.workspace_id == agent.workspace_id, Issue.status == IssueStatus.OPEN
    )
    if (await uow.db.scalar(open_issues) or 0) >= MAX_OPEN_ISSUES:
        raise LimitReached(
            f"this workspace is at its limit of {MAX_OPEN_ISSUES} open issues; "
            "wait for an operator to resolve some"
        )
    issue = Issue(
        **input.model_dump(include={"summary", "detail", "kind", "severity"}),
        id=issue_id,
        created_at=uow.now,
        updated_at=uow.now,
        workspace_id=agent.workspace_id,
        agent=agent,
        run_id=run.id if run else None,
        status=IssueStatus.OPEN,
        tool_name=input.tool_name or None,
    )
    uow.db.add(issue)
    uow.changed(Subject.ISSUES, agent.workspace_id, actor.organisation_id)
    return issue
