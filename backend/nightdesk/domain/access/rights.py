"""Who may do what. Rights are an allow-list: what is not granted here is refused."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from enum import Flag, auto
from functools import cache
from typing import Any, TypeVar, cast

from sqlalchemy import ColumnElement, Select, and_, bindparam, select
from sqlalchemy.orm import InstrumentedAttribute

from nightdesk.domain.access.models import InWorkspace, OperatorRole, TokenKind, Workspace
from nightdesk.domain.desk import Uow
from nightdesk.domain.refusals import Forbidden, NotFound
from nightdesk.domain.snapshots import Snapshots
from nightdesk.infra.ids import is_id
from nightdesk.infra.tables import one_of

Guarded = TypeVar("Guarded", bound=Workspace | InWorkspace)


class Right(Flag):
    """What an actor may do in one workspace."""

    READ = auto()  # See it, its agents and its reports.
    REVIEW = auto()  # See its people; grade and resolve.
    RECORD = auto()  # Record runs, reports and issues as an agent.
    OPERATE = auto()  # Manage its agents and their tokens.
    ADMINISTER = auto()  # Manage its settings, roster and keys.
    SYNC = auto()  # Upload definitions.


# By a member's role on the roster. None is a member who sees an open workspace without being on it.
RIGHTS_OF_ROLE = {
    None: Right.READ | Right.REVIEW,
    OperatorRole.OPERATOR: Right.READ | Right.REVIEW | Right.OPERATE,
    OperatorRole.ADMIN: Right.READ | Right.REVIEW | Right.OPERATE | Right.ADMINISTER,
}
# An operator's API token also acts as a workspace key.
RIGHTS_OF_OPERATOR_TOKEN = Right.RECORD | Right.SYNC
RIGHTS_OF_TOKEN = {
    TokenKind.AGENT: Right.READ | Right.RECORD,
    TokenKind.RUN: Right.READ | Right.RECORD,
    TokenKind.WORKSPACE: Right.READ | Right.RECORD,
    TokenKind.SYNC: Right.SYNC,
}

_WHO_HOLDS = {
    Right.READ: "those who see the workspace",
    Right.REVIEW: "a person",
    Right.RECORD: "an agent's token, a workspace key or an operator's API token",
    Right.OPERATE: "an operator of the workspace",
    Right.ADMINISTER: "an admin of the workspace",
    Right.SYNC: "a sync key or an operator's API token",
}


@dataclass(frozen=True)
class Actor:
    """A caller, with the rights that they held when this call began."""

    # Empty for a user who belongs to no organisation.
    organisation_id: str
    rights: Mapping[str, Right] = field(default_factory=dict)
    user_id: str | None = None
    is_organisation_admin: bool = False
    agent_id: str | None = None
    run_id: str | None = None
    token_id: str | None = None
    session_id: str | None = None
    # Of the workspaces in `rights`, so that a link to a row needs no look-up.
    slugs: Mapping[str, str] = field(default_factory=dict)

    def may(self, right: Right, workspace_id: str) -> bool:
        return right in self.rights.get(workspace_id, Right(0))

    def workspace_ids(self, right: Right = Right.READ) -> list[str]:
        return [workspace_id for workspace_id, held in self.rights.items() if right in held]

    def require(self, right: Right, workspace_id: str) -> None:
        if not self.may(right, workspace_id):
            raise Forbidden(f"only {_WHO_HOLDS[right]} may do this")

    def require_user(self) -> str:
        if self.user_id is None:
            raise Forbidden("only a person may do this")
        return self.user_id

    def require_member(self) -> str:
        user_id = self.require_user()
        if not self.organisation_id:
            raise Forbidden("only a member of an organisation may do this")
        return user_id

    def require_organisation_admin(self) -> str:
        if not self.is_organisation_admin:
            raise Forbidden("only an admin of the organisation may do this")
        return self.require_user()


def visible(actor: Actor, model: type[Guarded], workspace_id: str | None = None) -> ColumnElement[bool]:
    """The rows of `model` that `actor` sees: in one workspace, or in all."""
    workspace_ids = [id for id in actor.workspace_ids() if workspace_id in (None, id)]
    column = _workspace_id(model)
    # With `=`, PostgreSQL can read a list in an index's order.
    seen = column == workspace_ids[0] if len(workspace_ids) == 1 else column.in_(workspace_ids)
    return and_(seen, model.__table__.c.agent_id == actor.agent_id) if _only_own(actor, model) else seen


async def find_all(uow: Uow, actor: Actor, model: type[Guarded], ids: Collection[str]) -> Sequence[Guarded]:
    return (
        await uow.db.scalars(_by_id(cast(type, model), _only_own(actor, model), False), _asking(actor, ids))
    ).all()


async def find_snapshots(
    uow: Uow, actor: Actor, model: type[Guarded], ids: Collection[str]
) -> Sequence[Guarded]:
    """`find_all`, for reading only."""
    snapshots = _snapshots_by_id(cast(type, model), _only_own(actor, model))
    return await snapshots.read(uow, **_asking(actor, ids))


async def fetch(
    uow: Uow, actor: Actor, model: type[Guarded], id: str, right: Right = Right.READ, *, lock: bool = False
) -> Guarded:
    """The row, where `actor` holds `right` in its workspace. What they may not see is not found."""
    query = _by_id(cast(type, model), _only_own(actor, model), lock)
    row: Guarded | None = await uow.db.scalar(query, _asking(actor, [id]))
    if row is None:
        raise NotFound(f"{model.__name__.lower()} not found")
    actor.require(right, row.workspace_id if isinstance(row, InWorkspace) else row.id)
    return row


async def lock_workspace(uow: Uow, workspace_id: str) -> None:
    """Takes turns with others who count or number the workspace's rows."""
    if not await uow.rows(_LOCK_WORKSPACE, id=workspace_id):
        raise NotFound("workspace not found")


_LOCK_WORKSPACE = select(Workspace.id).where(Workspace.id == bindparam("id")).with_for_update(key_share=True)


def _workspace_id(model: type[Guarded]) -> InstrumentedAttribute[str]:
    return model.workspace_id if issubclass(model, InWorkspace) else Workspace.id


def _only_own(actor: Actor, model: type[Guarded]) -> bool:
    return actor.agent_id is not None and issubclass(model, InWorkspace) and model.private_to_agent


def _asking(actor: Actor, ids: Collection[str]) -> dict[str, Any]:
    return {"ids": list(filter(is_id, ids)), "seen": actor.workspace_ids(), "agent": actor.agent_id}


@cache
def _by_id(model: Any, only_own: bool, lock: bool) -> Select[Any]:
    # IS TRUE keeps PostgreSQL from searching the workspace's rows for the ids.
    query = select(model).where(one_of(model.id, "ids"), one_of(_workspace_id(model), "seen").is_(True))
    if only_own:
        query = query.where((model.__table__.c.agent_id == bindparam("agent")).is_(True))
    if lock:
        # NO KEY UPDATE leaves others free to insert rows that refer to this one.
        query = query.with_for_update(of=model, key_share=True).execution_options(populate_existing=True)
    return query


@cache
def _snapshots_by_id(model: Any, only_own: bool) -> Snapshots[Any]:
    return Snapshots(model, _by_id(model, only_own, False))
