"""Tokens are stored hashed, shown once, and can be revoked."""

from collections.abc import Sequence
from typing import NamedTuple

from sqlalchemy import ColumnElement, and_, func, or_, select, update

from nightdesk.domain.access.models import Token, TokenKind, Workspace
from nightdesk.domain.access.rights import Actor, Right, fetch
from nightdesk.domain.desk import Subject, Uow
from nightdesk.domain.inputs import ById, Id, Input, Name
from nightdesk.domain.refusals import Invalid, LimitReached, NotFound
from nightdesk.infra.ids import new_id
from nightdesk.infra.secrets import digest, new_secret

MAX_TOKENS = 100


class NewToken(NamedTuple):
    token: Token
    secret: str


class TokenCreateInput(Input):
    kind: TokenKind
    """API for yourself, or WORKSPACE or SYNC for a workspace that you administer."""
    name: Name
    """What it is for."""
    workspace_id: Id | None = None
    """Required for a workspace key or a sync key."""


def issue_token(uow: Uow, kind: TokenKind, name: str, organisation_id: str, **owner: str | None) -> NewToken:
    secret = new_secret(kind)
    token = Token(
        id=new_id("tok"),
        created_at=uow.now,
        digest=digest(secret),
        kind=kind,
        name=name,
        last_characters=secret[-4:],
        organisation_id=organisation_id,
        **owner,
    )
    uow.db.add(token)
    if kind is not TokenKind.RUN:
        uow.changed(Subject.ACCESS, organisation_id)
    return NewToken(token, secret)


async def require_room_for_token(uow: Uow, **owner: str | None) -> None:
    live = select(func.count(Token.id)).filter_by(revoked_at=None, **owner)
    if (await uow.db.scalar(live) or 0) >= MAX_TOKENS:
        raise LimitReached(f"there are already {MAX_TOKENS} such tokens; revoke some first")


async def create_token(uow: Uow, actor: Actor, input: TokenCreateInput) -> NewToken:
    """Makes an API token, a workspace key or a sync key."""
    user_id = actor.require_member()
    if input.kind is TokenKind.API:
        if input.workspace_id:
            raise Invalid("an API token cannot be limited to one workspace", field="workspace_id")
        await require_room_for_token(uow, organisation_id=actor.organisation_id, user_id=user_id)
        return issue_token(uow, input.kind, input.name, actor.organisation_id, user_id=user_id)
    if input.kind not in (TokenKind.WORKSPACE, TokenKind.SYNC):
        raise Invalid("kind must be API, WORKSPACE or SYNC", field="kind")
    if input.workspace_id is None:
        raise Invalid("a key needs its workspace", field="workspace_id")
    workspace = await fetch(uow, actor, Workspace, input.workspace_id, Right.ADMINISTER)
    await require_room_for_token(uow, workspace_id=workspace.id, agent_id=None)
    return issue_token(uow, input.kind, input.name, actor.organisation_id, workspace_id=workspace.id)


async def revoke_token(uow: Uow, actor: Actor, input: ById) -> Token:
    """Ends a token at once, with those of the runs that it started."""
    token = await uow.db.scalar(select(Token).where(Token.id == input.id, _managed(actor)))
    if token is None:
        raise NotFound("token not found")
    await revoke_tokens(uow, actor.organisation_id, Token.id == token.id)
    await uow.db.refresh(token)
    return token


async def revoke_tokens(uow: Uow, organisation_id: str, which: ColumnElement[bool]) -> None:
    chosen = select(Token.id).where(Token.organisation_id == organisation_id, which)
    await uow.db.execute(
        update(Token)
        .where(or_(Token.id.in_(chosen), Token.parent_id.in_(chosen)), Token.revoked_at.is_(None))
        .values(revoked_at=uow.now)
    )
    uow.changed(Subject.ACCESS, organisation_id)


async def list_tokens(
    uow: Uow, actor: Actor, /, *which: ColumnElement[bool], **owner: str | None
) -> Sequence[Token]:
    """The live tokens of an owner that `actor` manages, newest first."""
    query = select(Token).filter_by(**owner).where(*which, _managed(actor), Token.revoked_at.is_(None))
    return (await uow.db.scalars(query.order_by(Token.created_at.desc()))).all()


def _managed(actor: Actor) -> ColumnElement[bool]:
    keys = Token.kind.in_([TokenKind.WORKSPACE, TokenKind.SYNC])
    return and_(
        Token.organisation_id == actor.organisation_id,
        or_(
            and_(Token.kind == TokenKind.API, Token.user_id == actor.user_id),
            and_(Token.kind == TokenKind.AGENT, Token.workspace_id.in_(actor.workspace_ids(Right.OPERATE))),
            and_(keys, Token.workspace_id.in_(actor.workspace_ids(Right.ADMINISTER))),
        ),
    )
