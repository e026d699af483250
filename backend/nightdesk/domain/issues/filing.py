from typing import Annotated

from nightdesk.domain.access.rights import Actor, fetch
from nightdesk.domain.agents.idempotency import Idempotent, earlier_result
from nightdesk.domain.desk import Uow
from nightdesk.domain.inputs import Text
from nightdesk.domain.issues.grouping import Sighting, record
from nightdesk.domain.issues.models import Issue, IssueKind, IssueSeverity, Occurrence
from nightdesk.domain.runs.joining import InRun, agent_and_run
from nightdesk.infra.ids import new_id

MAX_SUMMARY = 200
MAX_DETAIL = 4000


class IssueReportInput(InRun, Idempotent):
    summary: Annotated[str, Text(MAX_SUMMARY)]
    """One line that says what is wrong."""
    detail: Annotated[str, Text(MAX_DETAIL)]
    """What you tried, what happened, and what a person could do about it."""
    kind: IssueKind
    """tool_failure: a tool fails. truncated: a reply was cut off. api: an API gives errors."""
    severity: IssueSeverity = IssueSeverity.MEDIUM
    """Medium by default."""
    tool_name: Annotated[str, Text(120, blank=True)] | None = None
    """The tool that fails, where you know it."""


async def report_issue(uow: Uow, actor: Actor, input: IssueReportInput) -> Issue:
    """Files an issue, which stays in the operators' Inbox until it is resolved.
    A repeat counts on the issue that it repeats, and reopens it where it was resolved."""
    agent, run = await agent_and_run(uow, actor, input)
    occurrence_id = new_id("occ")
    if earlier_id := await earlier_result(uow, agent.id, "issue_report", input, occurrence_id):
        return await fetch(uow, actor, Issue, (await uow.db.get_one(Occurrence, earlier_id)).issue_id)
    sighting = Sighting(
        id=occurrence_id,
        workspace_id=agent.workspace_id,
        agent=agent,
        run_id=run.id if run else None,
        kind=input.kind,
        severity=input.severity,
        summary=input.summary,
        detail=input.detail,
        tool_name=(input.tool_name or "").strip() or None,
    )
    return await record(uow, actor.organisation_id, sighting)
