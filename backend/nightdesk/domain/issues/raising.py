"""Issues that Nightdesk raises itself, because a dead agent files none, and resolves on recovery.

A `cause` is the caller's own word for what went wrong, such as `missed_run` or `low_disk`.
"""

from collections.abc import Collection

from sqlalchemy import select

from nightdesk.domain.access.models import Workspace
from nightdesk.domain.agents.models import Agent
from nightdesk.domain.desk import Uow
from nightdesk.domain.inputs import storable
from nightdesk.domain.issues.filing import MAX_DETAIL, MAX_SUMMARY
from nightdesk.domain.issues.grouping import Sighting, record
from nightdesk.domain.issues.models import IS_OPEN, Issue, IssueKind, IssueSeverity, Occurrence
from nightdesk.domain.issues.resolving import close, locked


async def raise_issue(
    uow: Uow,
    about: Agent | Workspace,
    cause: str,
    *,
    summary: str,
    detail: str,
    severity: IssueSeverity = IssueSeverity.MEDIUM,
    kind: IssueKind = IssueKind.OTHER,
    run_id: str | None = None,
) -> Issue | None:
    """Grouped by cause and summary, and outside the cap. A run counts once for a cause, so a job may repeat
    this. None in the demo. Leave the agent's name out of the summary: equal summaries share a card."""
    workspace = await _workspace_of(uow, about)
    if workspace.is_demo:
        return None
    if run_id:
        raised = select(Issue).join(Occurrence).where(Occurrence.run_id == run_id, Issue.cause == cause)
        if issue := await uow.db.scalar(raised.limit(1)):
            return issue
    sighting = Sighting(
        workspace_id=workspace.id,
        agent=about if isinstance(about, Agent) else None,
        run_id=run_id,
        cause=cause,
        kind=kind,
        severity=severity,
        summary=_within(MAX_SUMMARY, " ".join(summary.split())),
        detail=_within(MAX_DETAIL, detail),
    )
    return await record(uow, workspace.organisation_id, sighting)


async def resolve_raised(uow: Uow, about: Agent | Workspace, causes: Collection[str]) -> int:
    """Resolves, in Nightdesk's name, what it raised for these causes. Returns how many were open."""
    workspace_id, agent_id = (about.workspace_id, about.id) if isinstance(about, Agent) else (about.id, None)
    theirs = Issue.workspace_id == workspace_id, Issue.agent_id == agent_id
    if issues := await locked(uow, *theirs, IS_OPEN, Issue.cause.in_(causes)):
        await close(uow, (await _workspace_of(uow, about)).organisation_id, issues, by_id=None)
    return len(issues)


async def filed_its_own(uow: Uow, run_id: str) -> bool:
    """Whether the agent reported an issue, new or repeated, in this run."""
    filed = select(Occurrence.id).join(Issue).where(Occurrence.run_id == run_id, Issue.cause.is_(None))
    return await uow.db.scalar(filed.limit(1)) is not None


async def _workspace_of(uow: Uow, about: Agent | Workspace) -> Workspace:
    return await uow.db.get_one(Workspace, about.workspace_id) if isinstance(about, Agent) else about


def _within(limit: int, text: str) -> str:
    return storable(text if len(text) <= limit else f"{text[: limit - 1]}…")
