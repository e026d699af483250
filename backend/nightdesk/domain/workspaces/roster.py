"""Who operates a workspace. It always keeps an admin."""

from collections.abc import Sequence

from sqlalchemy import delete, select

from nightdesk.domain.access.models import Member, Operator, OperatorRole, Token, User, Workspace
from nightdesk.domain.access.rights import Actor, Right, fetch, lock_workspace
from nightdesk.domain.access.tokens import revoke_tokens
from nightdesk.domain.agents.naming import require_free
from nightdesk.domain.desk import Subject, Uow
from nightdesk.domain.inputs import Id, Input
from nightdesk.domain.refusals import Conflict, NotFound
from nightdesk.domain.workspaces.lifecycle import lock_organisation


class OperatorRemoveInput(Input):
    workspace_id: Id
    user_id: Id


class OperatorSetInput(OperatorRemoveInput):
    role: OperatorRole = OperatorRole.OPERATOR
    """An operator by default."""


async def set_operator(uow: Uow, actor: Actor, input: OperatorSetInput) -> Workspace:
    """Puts a member of the organisation on a workspace's roster, or changes their role there."""
    workspace = await fetch(uow, actor, Workspace, input.workspace_id, Right.ADMINISTER)
    member = await lock_member(uow, actor.organisation_id, input.user_id)
    if input.role is not OperatorRole.ADMIN:
        await require_another_admin(uow, workspace, member.user_id)
    await enrol(uow, workspace, member.user, input.role)
    return workspace


async def remove_operator(uow: Uow, actor: Actor, input: OperatorRemoveInput) -> Workspace:
    """Takes someone off a roster. An operator may leave, but the last admin may not."""
    right = Right.OPERATE if input.user_id == actor.user_id else Right.ADMINISTER
    workspace = await fetch(uow, actor, Workspace, input.workspace_id, right)
    member = await lock_member(uow, actor.organisation_id, input.user_id)
    await require_another_admin(uow, workspace, member.user_id)
    await uow.db.execute(delete(Operator).filter_by(workspace_id=workspace.id, user_id=member.user_id))
    theirs = select(Token.id).where(Token.user_id == member.user_id)
    await revoke_tokens(
        uow, actor.organisation_id, Token.parent_id.in_(theirs) & (Token.workspace_id == workspace.id)
    )
    return workspace


async def list_operators(uow: Uow, actor: Actor, workspace_id: str) -> Sequence[Operator]:
    actor.require(Right.REVIEW, workspace_id)
    operators = await uow.db.scalars(select(Operator).filter_by(workspace_id=workspace_id))
    return sorted(operators, key=lambda operator: operator.user.handle)


async def enrol(uow: Uow, workspace: Workspace, user: User, role: OperatorRole) -> None:
    await lock_workspace(uow, workspace.id)
    if operator := await uow.db.get(Operator, (workspace.id, user.id)):
        operator.role = role
    else:
        await require_free(uow, workspace.id, user.handle, "handle")
        uow.db.add(Operator(workspace_id=workspace.id, user_id=user.id, role=role))
    uow.changed(Subject.ACCESS, workspace.organisation_id)


async def lock_member(uow: Uow, organisation_id: str, user_id: str) -> Member:
    await lock_organisation(uow, organisation_id)
    member = await uow.db.get(Member, (organisation_id, user_id))
    if member is None:
        raise NotFound("member not found", field="user_id")
    return member


async def is_last_admin(uow: Uow, workspace: Workspace, user_id: str) -> bool:
    admins = select(Operator.user_id).filter_by(workspace_id=workspace.id, role=OperatorRole.ADMIN)
    return (await uow.db.scalars(admins)).all() == [user_id]


async def require_another_admin(uow: Uow, workspace: Workspace, user_id: str) -> None:
    if await is_last_admin(uow, workspace, user_id):
        raise Conflict(f"{workspace.name} would be left with no admin; make another operator its admin first")
