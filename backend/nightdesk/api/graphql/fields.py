"""Ways to declare a described field. Resolvers get the domain's own rows, so nothing is copied."""

import inspect
from collections.abc import Callable
from enum import Enum
from typing import Annotated, Any, TypeVar, dataclass_transform

import strawberry

T = TypeVar("T")


def described(description: str) -> Any:
    """A plain attribute of the row: several times cheaper to resolve than a function."""
    return strawberry.field(description=description)


def resolves(graphql_type: Any) -> Callable[[Any], Any]:
    """A field of `graphql_type`, described by its resolver's docstring."""
    return lambda resolver: strawberry.field(
        resolver, graphql_type=graphql_type, description=doc_of(resolver)
    )


def streams(graphql_type: Any) -> Callable[[Any], Any]:
    return lambda resolver: strawberry.subscription(
        resolver, graphql_type=graphql_type, description=doc_of(resolver)
    )


@dataclass_transform(kw_only_default=True)
def object_type(cls: type[T]) -> type[T]:
    return strawberry.type(cls, description=doc_of(cls))


def later(name: str, feature: str, *, optional: bool = False, many: bool = False) -> Any:
    """A type of a feature that imports this one."""
    reference: Any = Annotated[name, strawberry.lazy(f"nightdesk.api.graphql.features.{feature}")]
    return list[reference] if many else reference | None if optional else reference


def expose(*enums: type[Enum]) -> None:
    for enum in enums:
        strawberry.enum(enum, description=doc_of(enum))


def doc_of(thing: object) -> str | None:
    return " ".join(inspect.cleandoc(thing.__doc__).split()) if thing.__doc__ else None
