"""Joining an organisation by a link that works once."""

from collections.abc import Sequence
from datetime import timedelta
from typing import Annotated, NamedTuple

from pydantic import Field
from sqlalchemy import ColumnElement, and_, delete, select

from nightdesk.domain.access.models import (
    Member,
    MemberRole,
    Operator,
    OperatorRole,
    Organisation,
    User,
    Workspace,
)
from nightdesk.domain.access.rights import Actor, Right, fetch
from nightdesk.domain.desk import Subject, Uow
from nightdesk.domain.inputs import ById, Id, Input, Name, Text
from nightdesk.domain.people.accounts import NewPassword, add_user
from nightdesk.domain.people.models import Invitation
from nightdesk.domain.people.organisations import admit
from nightdesk.domain.people.sessions import start_session
from nightdesk.domain.refusals import Conflict, Invalid, LimitReached, NotFound
from nightdesk.domain.workspaces.lifecycle import MAX_WORKSPACES, lock_organisation
from nightdesk.domain.workspaces.roster import enrol
from nightdesk.infra.ids import new_id
from nightdesk.infra.secrets import digest, hash_password, new_secret

LIFETIME = timedelta(days=7)
MAX_INVITATIONS = 500


class NewInvitation(NamedTuple):
    invitation: Invitation
    path: str


class Joined(NamedTuple):
    user: User
    organisation_id: str
    session: str | None


class InvitationCreateInput(Input):
    note: Annotated[str, Text(120, blank=True)] | None = None
    """Whom it is for. Only admins see this."""
    role: MemberRole = MemberRole.MEMBER
    """A member by default."""
    workspace_ids: Annotated[list[Id], Field(max_length=MAX_WORKSPACES)] = []
    """Workspaces of yours that they join as an operator."""


class InvitationAcceptInput(Input):
    secret: Annotated[str, Text(200, redacted=False)]
    """The last part of the link."""
    handle: Name | None = None
    """For a new account. Leave it out to join as the signed-in user."""
    name: Name | None = None
    password: NewPassword | None = None
    """For a new account: at least 10 characters."""


async def create_invitation(uow: Uow, actor: Actor, input: InvitationCreateInput) -> NewInvitation:
    """Makes a link that lets one person join the current organisation within seven days."""
    user_id = actor.require_organisation_admin()
    for workspace_id in input.workspace_ids:
        await fetch(uow, actor, Workspace, workspace_id, Right.ADMINISTER)
    if len(await list_invitations(uow, actor)) >= MAX_INVITATIONS:
        raise LimitReached(f"there are already {MAX_INVITATIONS} open invitations; revoke some first")
    secret = new_secret("invite")
    invitation = Invitation(
        id=new_id("inv"),
        created_at=uow.now,
        digest=digest(secret),
        organisation_id=actor.organisation_id,
        invited_by_id=user_id,
        expires_at=uow.now + LIFETIME,
        note=input.note or None,
        role=input.role,
        workspace_ids=input.workspace_ids,
    )
    uow.db.add(invitation)
    uow.changed(Subject.ACCESS, actor.organisation_id)
    return NewInvitation(invitation, f"/join/{secret}")


async def revoke_invitation(uow: Uow, actor: Actor, input: ById) -> str:
    """Ends an invitation's link."""
    actor.require_organisation_admin()
    revoke = delete(Invitation).filter_by(id=input.id, organisation_id=actor.organisation_id)
    if not await uow.db.scalar(revoke.returning(Invitation.id)):
        raise NotFound("invitation not found")
    uow.changed(Subject.ACCESS, actor.organisation_id)
    return input.id


async def list_invitations(uow: Uow, actor: Actor) -> Sequence[Invitation]:
    if not actor.is_organisation_admin:
        return []
    live = (
        select(Invitation)
        .filter_by(organisation_id=actor.organisation_id)
        .where(Invitation.expires_at > uow.now)
    )
    return (await uow.db.scalars(live.order_by(Invitation.created_at.desc()))).all()


async def inviting_organisation(uow: Uow, secret: str) -> Organisation | None:
    return await uow.db.scalar(select(Organisation).join(Invitation).where(_live(uow, secret)))


async def accept_invitation(uow: Uow, actor: Actor | None, input: InvitationAcceptInput) -> Joined:
    organisation = await inviting_organisation(uow, input.secret)
    if organisation:
        await lock_organisation(uow, organisation.id)
    invitation = await uow.db.scalar(delete(Invitation).where(_live(uow, input.secret)).returning(Invitation))
    if invitation is None:
        raise NotFound("this invitation was already used, was revoked or has expired", field="secret")

    session = None
    if input.handle is None and actor and actor.session_id:
        user = await uow.db.get_one(User, actor.user_id)
        if await uow.db.get(Member, (invitation.organisation_id, user.id)):
            raise Conflict("you are already a member of this organisation")
    elif input.handle is None or input.password is None:
        raise Invalid(
            "a new account needs a handle and a password", field="password" if input.handle else "handle"
        )
    else:
        user = await add_user(uow, input.handle, input.name, await hash_password(input.password))
        session = start_session(uow, user).session
    await admit(uow, invitation.organisation_id, user.id, invitation.role)

    # Only where the inviter may still add operators.
    still_theirs = (
        select(Workspace)
        .join(Operator)
        .where(
            Workspace.id.in_(invitation.workspace_ids),
            Operator.user_id == invitation.invited_by_id,
            Operator.role == OperatorRole.ADMIN,
        )
    )
    for workspace in (await uow.db.scalars(still_theirs)).all():
        await enrol(uow, workspace, user, OperatorRole.OPERATOR)
    return Joined(user, invitation.organisation_id, session)


def _live(uow: Uow, secret: str) -> ColumnElement[bool]:
    return and_(Invitation.digest == digest(secret), Invitation.expires_at > uow.now)
