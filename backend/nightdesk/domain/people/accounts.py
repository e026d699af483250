"""A user's own name and password."""

from collections.abc import Collection, Sequence
from typing import Annotated

from pydantic import AfterValidator
from sqlalchemy import delete, select
from sqlalchemy.dialects.postgresql import insert

from nightdesk.domain.access.models import Member, Session, User
from nightdesk.domain.access.rights import Actor
from nightdesk.domain.agents.naming import handle_from
from nightdesk.domain.desk import Subject, Uow
from nightdesk.domain.inputs import Input, Name
from nightdesk.domain.people.models import PasswordAttempts, SignInLink
from nightdesk.domain.people.sessions import Password, make_sign_in_link
from nightdesk.domain.people.throttle import throttled
from nightdesk.domain.refusals import Conflict, Forbidden, Invalid, NotFound
from nightdesk.domain.slugs import slugify
from nightdesk.infra.ids import new_id
from nightdesk.infra.secrets import hash_password, password_matches

MIN_PASSWORD_LENGTH = 10


def _long_enough(password: str) -> str:
    if len(password) < MIN_PASSWORD_LENGTH:
        raise ValueError(f"must be at least {MIN_PASSWORD_LENGTH} characters")
    return password


NewPassword = Annotated[Password, AfterValidator(_long_enough)]


class UserUpdateInput(Input):
    name: Name


class PasswordChangeInput(Input):
    current_password: Password | None = None
    """Not needed while you have none."""
    new_password: NewPassword
    """At least 10 characters."""


async def add_user(uow: Uow, handle: str, name: str | None = None, password_hash: str | None = None) -> User:
    slug = handle_from(handle, "handle")
    row = insert(User).values(
        id=new_id("usr"), created_at=uow.now, handle=slug, name=name or handle, password_hash=password_hash
    )
    user: User | None = await uow.db.scalar(row.on_conflict_do_nothing().returning(User))
    if user is None:
        raise Conflict(f"the handle `{slug}` is taken", field="handle")
    return user


async def update_user(uow: Uow, actor: Actor, input: UserUpdateInput) -> User:
    """Changes your display name."""
    user = await uow.db.get_one(User, actor.require_user())
    user.name = input.name
    uow.changed(
        Subject.ACCESS,
        user.id,
        *await uow.db.scalars(select(Member.organisation_id).filter_by(user_id=user.id)),
    )
    return user


async def change_password(uow: Uow, actor: Actor, input: PasswordChangeInput) -> User:
    """Sets your password from a signed-in browser, and signs your other browsers out."""
    if actor.session_id is None:
        raise Forbidden("only a signed-in browser may change a password")
    async with uow.desk.read() as reading:
        user = await reading.db.get_one(User, actor.require_user())
    async with throttled(uow, user.handle, actor.session_id):
        if user.password_hash and not await password_matches(
            input.current_password or "", user.password_hash
        ):
            raise Invalid("the current password is wrong", field="current_password")
        password_hash = await hash_password(input.new_password)
    return await _set_password(uow, user.id, password_hash, keep_session=actor.session_id)


async def reset_password(uow: Uow, handle: str) -> str:
    """For the server's command line: forgets the password, and returns a one-time sign-in path."""
    user = await uow.db.scalar(select(User).filter_by(handle=slugify(handle)))
    if user is None:
        raise NotFound(f"there is no user with the handle `{slugify(handle)}`")
    await _set_password(uow, user.id, None, keep_session=None)
    # Whoever forgot a password has probably been locked out by guessing at it.
    await uow.db.execute(delete(PasswordAttempts))
    return await make_sign_in_link(uow, user)


async def find_users(uow: Uow, actor: Actor, ids: Collection[str]) -> Sequence[User]:
    """The users that rows already seen refer to, such as who graded a report. They may since have left."""
    return (await uow.db.scalars(select(User).where(User.id.in_(ids)))).all()


async def _set_password(uow: Uow, user_id: str, password_hash: str | None, keep_session: str | None) -> User:
    user = await uow.db.get_one(User, user_id)
    user.password_hash = password_hash
    await uow.db.execute(delete(Session).where(Session.user_id == user.id, Session.id != keep_session))
    await uow.db.execute(delete(SignInLink).filter_by(user_id=user.id))
    uow.changed(Subject.ACCESS, user.id)
    return user
