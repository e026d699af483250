"""The server's own organisation and admin, and the ways in that `serve` prints."""

from sqlalchemy import func, select

from nightdesk.domain.access.models import Member, MemberRole, Organisation, Token, TokenKind
from nightdesk.domain.access.tokens import issue_token
from nightdesk.domain.desk import Uow
from nightdesk.domain.people.accounts import add_user
from nightdesk.domain.people.organisations import found_organisation
from nightdesk.infra.secrets import digest

_LOCK = 0x6465736B


async def first_organisation_id(uow: Uow) -> str | None:
    """Its admins are the people who run this server."""
    return await uow.db.scalar(select(Organisation.id).order_by(Organisation.created_at).limit(1))


async def first_admin(uow: Uow) -> Member:
    """The longest-serving admin of the first organisation. The first start makes both."""
    await uow.db.execute(select(func.pg_advisory_xact_lock(_LOCK)))
    organisation_id = await first_organisation_id(uow)
    if organisation_id is None:
        admin = await add_user(uow, "admin", "Admin")
        organisation_id = (await found_organisation(uow, admin.id, "My organisation")).id
    admins = select(Member).filter_by(organisation_id=organisation_id, role=MemberRole.ADMIN)
    query = admins.order_by(Member.created_at).limit(1).execution_options(populate_existing=True)
    return (await uow.db.scalars(query)).one()


async def command_line_token(uow: Uow, admin: Member, known: str | None) -> str:
    """`known` while it is good, else a new API token of the admin's."""
    live = select(Token.id).where(Token.digest == digest(known or ""), Token.revoked_at.is_(None))
    if known and await uow.db.scalar(live):
        return known
    return issue_token(
        uow, TokenKind.API, "credentials.json", admin.organisation_id, user_id=admin.user_id
    ).secret
