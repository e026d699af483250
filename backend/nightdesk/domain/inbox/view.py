from collections.abc import Sequence
from dataclasses import dataclass

from sqlalchemy import ColumnElement, and_, func, select

from nightdesk.domain.access.models import Workspace
from nightdesk.domain.access.rights import Actor, Right
from nightdesk.domain.agents.models import Agent
from nightdesk.domain.desk import Subject, Uow
from nightdesk.domain.issues.models import Issue, IssueStatus

MAX_ISSUES = 200


@dataclass(frozen=True)
class Inbox:
    """The counts, which are all that a badge needs. The lists are read only when they are asked for."""

    issue_count: int
    # Differs whenever anything that the Inbox shows does.
    fingerprint: int | None


def inbox_topics(actor: Actor) -> list[str]:
    return [Subject.ISSUES.topic(actor.organisation_id)]


async def read_inbox(uow: Uow, actor: Actor) -> Inbox:
    shown = func.hashtext(func.concat(Issue.id, Issue.updated_at, Agent.name, Workspace.name))
    totals = (
        select(func.count(), func.sum(shown))
        .outerjoin_from(Issue, Agent)
        .join(Workspace, Workspace.id == Issue.workspace_id)
    )
    return Inbox(*(await uow.db.execute(totals.where(_waiting(actor)))).one())


async def inbox_issues(uow: Uow, actor: Actor) -> Sequence[Issue]:
    newest = select(Issue).where(_waiting(actor)).order_by(Issue.opened_at.desc(), Issue.id.desc())
    return (await uow.db.scalars(newest.limit(MAX_ISSUES))).all()


def _waiting(actor: Actor) -> ColumnElement[bool]:
    actor.require_user()
    return and_(Issue.workspace_id.in_(actor.workspace_ids(Right.OPERATE)), Issue.status == IssueStatus.OPEN)
