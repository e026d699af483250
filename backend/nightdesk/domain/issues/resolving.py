"""Resolving and reopening, for every operator at once."""

from collections.abc import Sequence
from typing import Annotated

from pydantic import Field
from sqlalchemy import ColumnElement, func, select

from nightdesk.domain.access.models import Workspace
from nightdesk.domain.access.rights import Actor, Right, fetch, find_all, lock_workspace
from nightdesk.domain.alerts.routing import withdraw_held
from nightdesk.domain.desk import Subject, Uow
from nightdesk.domain.inputs import ById, Id, Input, Text
from nightdesk.domain.issues import grouping
from nightdesk.domain.issues.models import IS_OPEN, Issue, IssueStatus
from nightdesk.domain.refusals import LimitReached, NotFound


class Noted(Input):
    note: Annotated[str, Text(4000, blank=True)] | None = None
    """What was done about it. Reaches the agent at its next check-in. Left out, an earlier note stays."""


class IssueResolveInput(Noted):
    issue_id: Id


class IssuesReopenInput(Input):
    issue_ids: Annotated[list[Id], Field(max_length=5000)]


class IssuesResolveInput(IssuesReopenInput, Noted):
    pass


class IssuesResolveAllInput(Noted):
    workspace_id: Id


async def resolve_issue(uow: Uow, actor: Actor, input: IssueResolveInput) -> Issue:
    """Resolves an issue for every operator. Whoever resolved it first stays its resolver."""
    issue = await fetch(uow, actor, Issue, input.issue_id, Right.REVIEW, lock=True)
    await close(uow, actor.organisation_id, [issue], by_id=actor.user_id, note=input.note)
    return issue


async def resolve_issues(uow: Uow, actor: Actor, input: IssuesResolveInput) -> Sequence[Issue]:
    """Resolves several issues, or none of them. Returns those that were open."""
    await _workspaces_of(uow, actor, input.issue_ids)
    issues = await locked(uow, Issue.id.in_(input.issue_ids), IS_OPEN)
    await close(uow, actor.organisation_id, issues, by_id=actor.user_id, note=input.note)
    return issues


async def resolve_all_issues(uow: Uow, actor: Actor, input: IssuesResolveAllInput) -> Sequence[Issue]:
    """Resolves every open issue of a workspace, and returns them."""
    workspace = await fetch(uow, actor, Workspace, input.workspace_id, Right.REVIEW)
    issues = await locked(uow, Issue.workspace_id == workspace.id, IS_OPEN)
    await close(uow, actor.organisation_id, issues, by_id=actor.user_id, note=input.note)
    return issues


async def reopen_issue(uow: Uow, actor: Actor, input: ById) -> Issue:
    """Puts a resolved issue back in the Inbox, where its workspace has room for it."""
    [issue] = await reopen_issues(uow, actor, IssuesReopenInput(issue_ids=[input.id]))
    return issue


async def reopen_issues(uow: Uow, actor: Actor, input: IssuesReopenInput) -> Sequence[Issue]:
    """Reopens several issues, or none of them."""
    workspace_ids = await _workspaces_of(uow, actor, input.issue_ids)
    for workspace_id in workspace_ids:
        await lock_workspace(uow, workspace_id)
    issues = await locked(uow, Issue.id.in_(input.issue_ids))
    for issue in issues:
        if issue.status is IssueStatus.RESOLVED:
            issue.status, issue.resolved_at, issue.resolved_by_id = IssueStatus.OPEN, None, None
            _changed(uow, actor.organisation_id, issue)

    filed = (
        select(Issue.workspace_id).where(Issue.workspace_id.in_(workspace_ids), IS_OPEN).filter_by(cause=None)
    )
    if await uow.db.scalar(
        filed.group_by(Issue.workspace_id).having(func.count() > grouping.MAX_OPEN_ISSUES)
    ):
        raise LimitReached(f"a workspace may have {grouping.MAX_OPEN_ISSUES} open issues; resolve some first")
    return issues


async def locked(uow: Uow, *which: ColumnElement[bool]) -> Sequence[Issue]:
    # Always in one order, so that two callers cannot wait for each other.
    issues = select(Issue).where(*which).order_by(Issue.id).with_for_update(of=Issue, key_share=True)
    return (await uow.db.scalars(issues.execution_options(populate_existing=True))).all()


async def close(
    uow: Uow, organisation_id: str, issues: Sequence[Issue], *, by_id: str | None, note: str | None = None
) -> None:
    """The caller holds the issues' locks. With no user, they are resolved in Nightdesk's name."""
    note = (note or "").strip()
    for issue in issues:
        if issue.status is IssueStatus.OPEN:
            issue.status, issue.resolved_at, issue.resolved_by_id = IssueStatus.RESOLVED, uow.now, by_id
            _changed(uow, organisation_id, issue)
        if note and note != issue.resolution_note:
            issue.resolution_note, issue.resolved_by_id = note, issue.resolved_by_id or by_id
            _changed(uow, organisation_id, issue)
    await withdraw_held(uow, [issue.id for issue in issues if issue.is_regression])


async def _workspaces_of(uow: Uow, actor: Actor, issue_ids: list[str]) -> list[str]:
    """Refuses unless `actor` may resolve every one of the issues."""
    issues = await find_all(uow, actor, Issue, issue_ids)
    if len(issues) < len(set(issue_ids)):
        raise NotFound("issue not found")
    workspace_ids = sorted({issue.workspace_id for issue in issues})
    for workspace_id in workspace_ids:
        actor.require(Right.REVIEW, workspace_id)
    return workspace_ids


def _changed(uow: Uow, organisation_id: str, issue: Issue) -> None:
    issue.updated_at = uow.now
    uow.changed(Subject.ISSUES, issue.workspace_id, organisation_id)
