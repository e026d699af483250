"""Organisations and their members. Each always keeps an admin."""

from collections.abc import Sequence

from sqlalchemy import delete, func, select

from nightdesk.domain.access.models import (
    Member,
    MemberRole,
    Operator,
    OperatorRole,
    Organisation,
    Token,
    User,
    Workspace,
)
from nightdesk.domain.access.rights import Actor
from nightdesk.domain.access.tokens import revoke_tokens
from nightdesk.domain.agents.acting import DEFAULT_WORKSPACE
from nightdesk.domain.desk import Subject, Uow
from nightdesk.domain.inputs import Id, Input, Name
from nightdesk.domain.people.models import Invitation
from nightdesk.domain.refusals import Conflict, LimitReached
from nightdesk.domain.workspaces.lifecycle import WorkspaceCreateInput, create_workspace, lock_organisation
from nightdesk.domain.workspaces.roster import enrol, is_last_admin, lock_member, require_another_admin
from nightdesk.infra.ids import new_id

MAX_ORGANISATIONS = 100


class OrganisationCreateInput(Input):
    name: Name


class OrganisationUpdateInput(Input):
    name: Name


class MemberRemoveInput(Input):
    user_id: Id


class MemberUpdateInput(MemberRemoveInput):
    role: MemberRole


async def found_organisation(uow: Uow, user_id: str, name: str) -> Organisation:
    organisation = Organisation(id=new_id("org"), created_at=uow.now, name=name)
    uow.db.add(organisation)
    await uow.db.flush()
    await admit(uow, organisation.id, user_id, MemberRole.ADMIN)
    founder = Actor(organisation.id, user_id=user_id)
    await create_workspace(uow, founder, WorkspaceCreateInput(name=DEFAULT_WORKSPACE.title()))
    return organisation


async def admit(uow: Uow, organisation_id: str, user_id: str, role: MemberRole) -> None:
    uow.db.add(Member(organisation_id=organisation_id, user_id=user_id, role=role, created_at=uow.now))
    await uow.db.flush()
    uow.changed(Subject.ACCESS, organisation_id, user_id)


async def create_organisation(uow: Uow, actor: Actor, input: OrganisationCreateInput) -> Organisation:
    """Makes a further organisation, with you as its admin and the workspace `default`. For admins."""
    user_id = actor.require_organisation_admin()
    if (await uow.db.scalar(select(func.count()).where(Member.user_id == user_id)) or 0) >= MAX_ORGANISATIONS:
        raise LimitReached(f"you already belong to {MAX_ORGANISATIONS} organisations")
    return await found_organisation(uow, user_id, input.name)


async def update_organisation(uow: Uow, actor: Actor, input: OrganisationUpdateInput) -> Organisation:
    """Renames the current organisation."""
    actor.require_organisation_admin()
    organisation = await lock_organisation(uow, actor.organisation_id)
    organisation.name = input.name
    uow.changed(Subject.ACCESS, organisation.id)
    return organisation


async def update_member(uow: Uow, actor: Actor, input: MemberUpdateInput) -> Organisation:
    """Changes a member's role in the current organisation."""
    actor.require_organisation_admin()
    member = await lock_member(uow, actor.organisation_id, input.user_id)
    if input.role is not MemberRole.ADMIN:
        await _step_down(uow, member)
    member.role = input.role
    uow.changed(Subject.ACCESS, actor.organisation_id)
    return await uow.db.get_one(Organisation, actor.organisation_id)


async def remove_member(uow: Uow, actor: Actor, input: MemberRemoveInput) -> Organisation:
    """Removes a member and revokes their tokens; you take over where they were the last admin. Or leaves."""
    leaving = input.user_id == actor.require_member()
    successor_id = None if leaving else actor.require_organisation_admin()
    member = await lock_member(uow, actor.organisation_id, input.user_id)
    await _step_down(uow, member)
    operated = select(Workspace).join(Operator).where(Workspace.organisation_id == actor.organisation_id)
    for workspace in (await uow.db.scalars(operated.where(Operator.user_id == member.user_id))).all():
        if successor_id and await is_last_admin(uow, workspace, member.user_id):
            await enrol(uow, workspace, await uow.db.get_one(User, successor_id), OperatorRole.ADMIN)
        await require_another_admin(uow, workspace, member.user_id)
        await uow.db.execute(delete(Operator).filter_by(workspace_id=workspace.id, user_id=member.user_id))
    await revoke_tokens(uow, actor.organisation_id, Token.user_id == member.user_id)
    await uow.db.delete(member)
    uow.changed(Subject.ACCESS, member.user_id)
    return await uow.db.get_one(Organisation, actor.organisation_id)


async def current_organisation(uow: Uow, actor: Actor) -> Organisation | None:
    return await uow.db.get(Organisation, actor.organisation_id) if actor.user_id else None


async def list_organisations(uow: Uow, actor: Actor) -> Sequence[Organisation]:
    """A browser sees all of its user's. A token belongs to one."""
    query = (
        select(Organisation).join(Member).where(Member.user_id == actor.user_id).order_by(Member.created_at)
    )
    if actor.session_id is None:
        query = query.where(Organisation.id == actor.organisation_id)
    return (await uow.db.scalars(query)).all()


async def list_members(uow: Uow, actor: Actor) -> Sequence[Member]:
    actor.require_member()
    members = select(Member).filter_by(organisation_id=actor.organisation_id).order_by(Member.created_at)
    return (await uow.db.scalars(members)).all()


async def _step_down(uow: Uow, member: Member) -> None:
    admins = select(Member.user_id).filter_by(organisation_id=member.organisation_id, role=MemberRole.ADMIN)
    if (await uow.db.scalars(admins)).all() == [member.user_id]:
        raise Conflict("the organisation would be left with no admin; make another member its admin first")
    # Their unused links would be a way back in.
    await uow.db.execute(
        delete(Invitation).filter_by(organisation_id=member.organisation_id, invited_by_id=member.user_id)
    )
