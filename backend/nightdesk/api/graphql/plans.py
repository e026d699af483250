"""Most fields of a list are plain attributes. They need none of a resolver's machinery."""

from collections.abc import Callable
from functools import cache, lru_cache, partial
from typing import Any, NamedTuple

from graphql import (
    Executor,
    GraphQLObjectType,
    get_nullable_type,
    is_enum_type,
    is_leaf_type,
    is_list_type,
    is_non_null_type,
)
from graphql.pyutils import Undefined
from strawberry.schema.schema_converter import GraphQLCoreConverter

Write = Callable[[Any], Any]


class _Plain(NamedTuple):
    attribute: str
    kind: Any
    nullable: bool


class Plan(NamedTuple):
    """For the fields that are asked of one type: how to write the plain ones, and the others."""

    write: Write
    others: dict[str, Any]
    # Kept so that its id, which is the plan's key, stays its own.
    asked: dict[str, Any]


@cache
def _plain_fields(parent: GraphQLObjectType) -> dict[str, _Plain]:
    # A type's name is read from nowhere, and so from an attribute that every object has.
    plain = {"__typename": _Plain("__class__", parent.name, False)}
    for name, field in parent.fields.items():
        source = field.extensions.get(GraphQLCoreConverter.DEFINITION_BACKREF)
        if source and source.is_basic_field:
            kind = get_nullable_type(field.type)
            plain[name] = _Plain(source.python_name, kind, not is_non_null_type(field.type))
    return plain


@cache
def _leaf_writer(kind: Any) -> Write:
    write: Write = kind.coerce_output_value
    # Strawberry searches an enum's members for each value.
    return lru_cache(typed=True)(write) if is_enum_type(kind) else write


def _write_each(write: Write, values: Any) -> list[Any]:
    if not isinstance(values, list) or any(value is None for value in values):
        raise TypeError("not a list without gaps")
    return [write(value) for value in values]


class Planning(Executor[Any]):
    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        self._plans: dict[int, Plan] = {}

    def writer(self, kind: Any, details: Any) -> Write | None:
        """None unless all that is asked of `kind` is plain."""
        if isinstance(kind, str):
            return lambda _: kind
        if is_leaf_type(kind):
            return _leaf_writer(kind)
        if is_list_type(kind) and (write_one := self.writer(get_nullable_type(kind.of_type), details)):
            return partial(_write_each, write_one)
        if (plan := self.plan_within(kind, details)) and not plan.others:
            return plan.write
        return None

    def plan_within(self, kind: Any, details: Any) -> Plan | None:
        """For what is asked of a field whose type is one object type."""
        if isinstance(kind, GraphQLObjectType) and not kind.is_type_of:
            return self.plan(kind, self.collect_subfields(kind, details).grouped_field_set)
        return None

    def plan(self, parent: GraphQLObjectType, asked: dict[str, Any]) -> Plan:
        if plan := self._plans.get(id(asked)):
            return plan
        steps, others = [], {}
        for name, details in asked.items():
            plain = _plain_fields(parent).get(details[0].node.name.value)
            if plain and (write := self.writer(plain.kind, details)):
                steps.append((name, plain.attribute, write, plain.nullable))
            else:
                others[name] = details

        def write_all(source: Any) -> dict[str, Any]:
            answer = {}
            for name, attribute, write, nullable in steps:
                value = getattr(source, attribute)
                if value is not None:
                    value = write(value)
                    if value is None or value is Undefined:
                        raise ValueError(name)
                elif not nullable:
                    raise ValueError(name)
                answer[name] = value
            return answer

        plan = self._plans[id(asked)] = Plan(write_all, others, asked)
        return plan
