"""A mutation is one operation in one transaction. It returns its object beside `userErrors`."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from typing import Any, get_type_hints

import strawberry
from strawberry.utils.str_converters import to_camel_case

from nightdesk.api.graphql.context import Info
from nightdesk.api.graphql.fields import described, doc_of, expose, object_type
from nightdesk.api.graphql.inputs import input_type, values_of
from nightdesk.api.http.bodies import parse
from nightdesk.domain.access.rights import Actor
from nightdesk.domain.desk import Subject, Uow
from nightdesk.domain.inputs import ById, Input
from nightdesk.domain.refusals import ErrorCode, Refusal, Unauthenticated

expose(ErrorCode)


@object_type
class UserError:
    """A refusal that the caller can act on. Nothing was changed."""

    code: ErrorCode = described("What kind of refusal this is.")
    field: str | None = described("The input field at fault, such as `title` or `steps.0.name`.")
    message: str = described("The rule that was broken.")


@dataclass(frozen=True)
class Outcome:
    value: Any = None
    user_errors: list[UserError] = field(default_factory=list)


@strawberry.type
class Payload:
    user_errors: list[UserError] = described("Empty where the mutation was carried out.")


def result(graphql_type: Any, description: str, part: str | None = None) -> Any:
    """A payload's field: what the operation returned, or one `part` of that. Null after a refusal."""

    def resolve(root: Outcome) -> Any:
        return getattr(root.value, part) if part and root.value else root.value

    return strawberry.field(resolve, graphql_type=graphql_type | None, description=description)


@object_type
class DeletePayload(Payload):
    deleted_id = result(strawberry.ID, "The id of what is gone.")


async def attempt(
    info: Info, model: type[Input], input: Any, call: Callable[[Uow, Any], Awaitable[Any]]
) -> Outcome:
    context = info.context

    async def carry_out(uow: Uow) -> Outcome:
        value = await call(uow, parsed)
        if any(topic.endswith(Subject.ACCESS) for topic in uow.topics):
            context.act_as(None)
        return Outcome(value)

    try:
        parsed = await parse(context.request, model, values_of(input))
        return await context.desk.transact(carry_out)
    except Unauthenticated:
        raise
    except Refusal as refusal:
        return Outcome(user_errors=[user_error(cause) for cause in refusal.causes])


def mutation(operation: Callable[[Uow, Actor, Any], Awaitable[Any]], payload: type[Payload]) -> Any:
    """The field for an operation, which gives it its input and its description."""
    model = get_type_hints(operation)["input"]

    async def by_input(info: Info, input: Any) -> Outcome:
        actor = await info.context.actor()
        return await attempt(info, model, input, lambda uow, parsed: operation(uow, actor, parsed))

    async def by_id(info: Info, id: strawberry.ID) -> Outcome:
        return await by_input(info, {"id": id})

    by_input.__annotations__["input"] = input_type(model)
    resolver: Any = by_id if model is ById else by_input
    return strawberry.mutation(resolver, graphql_type=payload, description=doc_of(operation))


def user_error(refusal: Refusal) -> UserError:
    name = refusal.field and to_camel_case(refusal.field)
    spelt = refusal.field and refusal.message.startswith(f"{refusal.field} ")
    message = f"{name}{refusal.message.removeprefix(refusal.field or '')}" if spelt else refusal.message
    return UserError(code=refusal.code, field=name, message=message)
