"""GraphQL's input types are made from the domain's, so a field and its limit are stated once."""

from dataclasses import is_dataclass
from functools import cache
from types import NoneType, UnionType
from typing import Annotated, Any, Union, get_args, get_origin, get_type_hints

import strawberry
from strawberry.scalars import JSON

from nightdesk.api.graphql.fields import doc_of
from nightdesk.domain.inputs import IS_ID, Input, Text


@cache
def input_type(model: type[Input]) -> Any:
    hints = get_type_hints(model, include_extras=True)
    annotations: dict[str, Any] = {}
    namespace: dict[str, Any] = {"__annotations__": annotations}
    for name, field in model.model_fields.items():
        graphql_type, note = _translate(hints[name])
        annotations[name] = graphql_type if field.is_required() else graphql_type | None
        description = " ".join(f"{field.description or ''} {note}".split()) or None
        optional: dict[str, Any] = {} if field.is_required() else {"default": strawberry.UNSET}
        namespace[name] = strawberry.field(description=description, **optional)
    return strawberry.input(type(model.__name__, (), namespace), description=doc_of(model))


def values_of(value: Any) -> Any:
    """A GraphQL input as plain values. Null means the same as leaving a field out."""
    if isinstance(value, list):
        return [values_of(item) for item in value]
    if is_dataclass(value):
        given = vars(value).items()
        return {
            name: values_of(item) for name, item in given if item is not None and item is not strawberry.UNSET
        }
    return value


def _translate(hint: Any) -> tuple[Any, str]:
    """The GraphQL type, and a sentence on its limit."""
    origin, arguments = get_origin(hint), get_args(hint)
    if origin in (Union, UnionType):
        [present] = (argument for argument in arguments if argument is not NoneType)
        return _translate(present)
    if origin is Annotated:
        if IS_ID in arguments:
            return strawberry.ID, ""
        limits = [f"At most {mark.limit} characters." for mark in arguments if isinstance(mark, Text)]
        return _translate(arguments[0])[0], "".join(limits)
    if origin is list:
        return list[_translate(arguments[0])[0]], ""  # type: ignore[misc]
    if origin is dict:
        return JSON, ""
    return (input_type(hint) if issubclass(hint, Input) else hint), ""
