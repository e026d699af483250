from typing import Annotated

from nightdesk.domain.access.rights import Actor, Right, fetch
from nightdesk.domain.desk import Subject, Uow
from nightdesk.domain.inputs import ById, Id, Input, Text
from nightdesk.domain.issues.models import Issue, IssueStatus


class IssueResolveInput(Input):
    issue_id: Id
    note: Annotated[str, Text(4000, blank=True)] | None = None
    """What was done about it."""


async def resolve_issue(uow: Uow, actor: Actor, input: IssueResolveInput) -> Issue:
    """Resolves an issue for every operator. Whoever resolved it first stays its resolver."""
    issue = await fetch(uow, actor, Issue, input.issue_id, Right.REVIEW, lock=True)
    if issue.status is IssueStatus.OPEN:
        issue.status, issue.resolved_at, issue.resolved_by_id = IssueStatus.RESOLVED, uow.now, actor.user_id
    issue.resolution_note = input.note or issue.resolution_note
    return _changed(uow, actor, issue)


async def reopen_issue(uow: Uow, actor: Actor, input: ById) -> Issue:
    """Puts a resolved issue back in the Inbox."""
    issue = await fetch(uow, actor, Issue, input.id, Right.REVIEW, lock=True)
    issue.status, issue.resolved_at, issue.resolved_by_id = IssueStatus.OPEN, None, None
    return _changed(uow, actor, issue)


def _changed(uow: Uow, actor: Actor, issue: Issue) -> Issue:
    issue.updated_at = uow.now
    uow.changed(Subject.ISSUES, issue.workspace_id, actor.organisation_id)
    return issue
