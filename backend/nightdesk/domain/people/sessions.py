"""Signing in, by password or by one-time link, and signing out."""

from datetime import timedelta
from typing import Annotated, NamedTuple

from sqlalchemy import delete, select

from nightdesk.domain.access.models import Session, User
from nightdesk.domain.access.rights import Actor
from nightdesk.domain.desk import Subject, Uow
from nightdesk.domain.inputs import Input, Text
from nightdesk.domain.people.models import SignInLink
from nightdesk.domain.people.throttle import throttled
from nightdesk.domain.refusals import Invalid, NotFound
from nightdesk.domain.slugs import slugify
from nightdesk.infra.ids import new_id
from nightdesk.infra.secrets import digest, new_secret, password_matches

SESSION_LIFETIME = timedelta(days=30)
LINK_LIFETIME = timedelta(hours=24)

Password = Annotated[str, Text(1000, redacted=False)]


class SignedIn(NamedTuple):
    user: User
    session: str


class SessionStartInput(Input):
    handle: Annotated[str, Text(120)]
    password: Password


async def sign_in(uow: Uow, address: str, input: SessionStartInput) -> SignedIn:
    handle = slugify(input.handle)
    async with throttled(uow, handle, address):
        # Hashing waits its turn, and must not hold a connection meanwhile.
        async with uow.desk.read() as reading:
            user = await reading.db.scalar(select(User).filter_by(handle=handle))
        if not await password_matches(input.password, user.password_hash if user else None) or user is None:
            raise Invalid("wrong handle or password")
    return start_session(uow, user)


async def sign_in_by_link(uow: Uow, secret: str) -> SignedIn:
    spend = delete(SignInLink).where(SignInLink.digest == digest(secret), SignInLink.expires_at > uow.now)
    user_id = await uow.db.scalar(spend.returning(SignInLink.user_id))
    if user_id is None:
        raise NotFound("this link was already used, or has expired")
    return start_session(uow, await uow.db.get_one(User, user_id))


async def sign_out(uow: Uow, actor: Actor) -> None:
    uow.changed(Subject.ACCESS, actor.require_user())
    await uow.db.execute(delete(Session).where(Session.id == actor.session_id))


async def make_sign_in_link(uow: Uow, user: User) -> str:
    secret = new_secret("link")
    await uow.db.merge(SignInLink(user_id=user.id, digest=digest(secret), expires_at=uow.now + LINK_LIFETIME))
    return f"/sign-in/{secret}"


def start_session(uow: Uow, user: User) -> SignedIn:
    secret = new_secret("session")
    uow.db.add(
        Session(
            id=new_id("ses"),
            created_at=uow.now,
            digest=digest(secret),
            user_id=user.id,
            expires_at=uow.now + SESSION_LIFETIME,
        )
    )
    return SignedIn(user, secret)
