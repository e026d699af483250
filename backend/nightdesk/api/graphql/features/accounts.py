from collections.abc import Sequence
from typing import Annotated, Any

import strawberry

from nightdesk.api.graphql.context import Info
from nightdesk.api.graphql.features.common import Entity
from nightdesk.api.graphql.features.tokens import Token
from nightdesk.api.graphql.fields import described, object_type, resolves
from nightdesk.api.graphql.inputs import input_type
from nightdesk.api.graphql.mutations import Outcome, Payload, attempt, mutation, result
from nightdesk.domain.access import models
from nightdesk.domain.access.tokens import list_tokens
from nightdesk.domain.inputs import Input
from nightdesk.domain.people.accounts import change_password, find_users, update_user
from nightdesk.domain.people.sessions import SessionStartInput, sign_in, sign_out


@object_type
class User(Entity):
    """A person who can sign in."""

    handle: str = described("What they sign in with, and are tagged by.")
    name: str = described("Their display name.")

    @resolves(bool | None)
    @staticmethod
    async def has_password(root: models.User, info: Info) -> bool | None:
        """Whether you have set a password. Null for anyone but yourself."""
        return root.password_hash is not None if (await info.context.actor()).user_id == root.id else None

    @resolves(list[Token])
    @staticmethod
    async def tokens(root: models.User, info: Info) -> Sequence[models.Token]:
        """Your API tokens in the current organisation. Empty for anyone but yourself."""
        return await info.context.read(list_tokens, user_id=root.id)


@object_type
class UserPayload(Payload):
    user = result(User, "You.")


@object_type
class SessionPayload(Payload):
    user = result(User, "Who is now signed in.", "user")


@strawberry.type
class Query:
    @resolves(User | None)
    @staticmethod
    async def viewer(info: Info) -> models.User | None:
        """You. Null when signed out, and for a token that is not a person's."""
        actor = await info.context.actor_if_any()
        return await info.context.load(find_users, actor.user_id if actor else None)


@strawberry.type
class Mutation:
    user_update = mutation(update_user, UserPayload)
    password_change = mutation(change_password, UserPayload)

    @resolves(SessionPayload)
    @staticmethod
    async def session_start(
        info: Info, input: Annotated[Any, strawberry.argument(graphql_type=input_type(SessionStartInput))]
    ) -> Outcome:
        """Signs a browser in by setting its cookie. Wrong passwords are throttled."""
        context = info.context
        context.http_response()
        address = context.request.client.host if context.request.client else ""
        outcome = await attempt(
            info, SessionStartInput, input, lambda uow, parsed: sign_in(uow, address, parsed)
        )
        if outcome.value:
            context.use_session(outcome.value.session)
        return outcome

    @resolves(SessionPayload)
    @staticmethod
    async def session_end(info: Info) -> Outcome:
        """Signs this browser out."""
        actor = await info.context.actor()
        info.context.use_session(None)
        return await attempt(info, Input, {}, lambda uow, _: sign_out(uow, actor))
