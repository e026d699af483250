"""From what a request carries to an actor, in one query."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import timedelta
from typing import Any

from sqlalchemy import Select, and_, bindparam, or_, select, update

from nightdesk.domain.access.models import (
    Member,
    MemberRole,
    Operator,
    Session,
    Token,
    TokenKind,
    Visibility,
    Workspace,
)
from nightdesk.domain.access.rights import (
    RIGHTS_OF_OPERATOR_TOKEN,
    RIGHTS_OF_ROLE,
    RIGHTS_OF_TOKEN,
    Actor,
    Right,
)
from nightdesk.domain.desk import Desk, Uow
from nightdesk.domain.refusals import Unauthenticated
from nightdesk.infra.database import AnyRow
from nightdesk.infra.secrets import digest

_LAST_USED_PRECISION = timedelta(minutes=5)


@dataclass(frozen=True)
class Credentials:
    token: str | None = None
    session: str | None = None
    # Which of a session's organisations is meant; by default the first that its user joined.
    organisation_id: str | None = None


def _with_workspaces(query: Select[*tuple[Any, ...]]) -> Select[*tuple[Any, ...]]:
    """Adds a row for each workspace of the member's organisation, with their place in it."""
    on_roster = and_(Operator.workspace_id == Workspace.id, Operator.user_id == Member.user_id)
    return (
        query.outerjoin(Workspace, Workspace.organisation_id == Member.organisation_id)
        .outerjoin(Operator, on_roster)
        .add_columns(
            Member.role.label("member_role"),
            Workspace.id.label("seen_id"),
            Workspace.slug.label("seen_slug"),
            Operator.role.label("operator_role"),
            or_(Workspace.visibility == Visibility.OPEN, Operator.role.is_not(None)).label("seen"),
        )
    )


_OWN_SLUG = select(Workspace.slug).where(Workspace.id == Token.workspace_id).correlate(Token)
_TOKEN = _with_workspaces(
    select(*Token.__table__.c, _OWN_SLUG.scalar_subquery().label("slug"))
    .outerjoin(Member, and_(Member.user_id == Token.user_id, Member.organisation_id == Token.organisation_id))
    .where(Token.digest == bindparam("digest"))
)
_SESSION = _with_workspaces(
    select(Session.id, Session.user_id, Member.organisation_id)
    .select_from(Session)
    .outerjoin(Member, Member.user_id == Session.user_id)
    .where(Session.digest == bindparam("digest"), Session.expires_at > bindparam("now"))
    .order_by(Member.created_at)
)


async def authenticate(desk: Desk, credentials: Credentials) -> Actor:
    async with desk.read() as uow:
        if credentials.token is not None:
            return await _by_token(uow, credentials.token)
        if credentials.session is not None:
            return await _by_session(uow, credentials.session, credentials.organisation_id)
    raise Unauthenticated("sign in, or send a token as `Authorization: Bearer …`")


async def _by_token(uow: Uow, secret: str) -> Actor:
    rows = await uow.rows(_TOKEN, digest=digest(secret))
    if not rows:
        raise Unauthenticated("this token is not known here")
    token = rows[0]
    if token.revoked_at or (token.kind is TokenKind.API and token.member_role is None):
        raise Unauthenticated("this token was revoked")
    if token.expires_at and token.expires_at <= uow.now:
        raise Unauthenticated("this token has expired: its run has ended")
    if token.last_used_at is None or uow.now - token.last_used_at > _LAST_USED_PRECISION:
        await uow.db.execute(update(Token).where(Token.id == token.id).values(last_used_at=uow.now))

    if token.kind is TokenKind.API:
        rights = _rights_of_member(rows, as_operator=RIGHTS_OF_OPERATOR_TOKEN)
    else:
        rights = {token.workspace_id: RIGHTS_OF_TOKEN[token.kind]}
    return Actor(
        token.organisation_id,
        rights,
        user_id=token.user_id,
        is_organisation_admin=token.member_role is MemberRole.ADMIN,
        agent_id=token.agent_id,
        run_id=token.run_id,
        token_id=token.id,
        slugs=_slugs(rows) if token.kind is TokenKind.API else {token.workspace_id: token.slug},
    )


async def _by_session(uow: Uow, secret: str, organisation_id: str | None) -> Actor:
    rows = await uow.rows(_SESSION, digest=digest(secret), now=uow.now)
    if not rows:
        raise Unauthenticated("this session has ended: sign in again")
    organisation_id = organisation_id or rows[0].organisation_id
    rows = [row for row in rows if row.organisation_id == organisation_id]
    if not rows:
        raise Unauthenticated("organisation not found")
    return Actor(
        organisation_id or "",
        _rights_of_member(rows, as_operator=Right(0)),
        user_id=rows[0].user_id,
        is_organisation_admin=rows[0].member_role is MemberRole.ADMIN,
        session_id=rows[0].id,
        slugs=_slugs(rows),
    )


async def member_actor(uow: Uow, organisation_id: str, user_id: str) -> Actor:
    """A person's rights as they stand, for a job that works on their behalf."""
    member = select(Member.user_id).where(
        Member.organisation_id == organisation_id, Member.user_id == user_id
    )
    rows = (await uow.db.execute(_with_workspaces(member))).all()
    return Actor(organisation_id, _rights_of_member(rows, as_operator=Right(0)), user_id=user_id)


def _slugs(rows: Sequence[AnyRow]) -> dict[str, str]:
    return {row.seen_id: row.seen_slug for row in rows if row.seen}


def _rights_of_member(rows: Sequence[AnyRow], as_operator: Right) -> dict[str, Right]:
    return {
        row.seen_id: RIGHTS_OF_ROLE[row.operator_role] | (as_operator if row.operator_role else Right(0))
        for row in rows
        if row.seen
    }
