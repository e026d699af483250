"""Most fields of a list are plain attributes. They need none of a resolver's machinery.

This leans on graphql-core's internals, so a test holds it equal to the stock executor.
"""

from collections.abc import Callable
from contextlib import suppress
from functools import cache, partial
from typing import Any, NamedTuple

from graphql import GraphQLObjectType, get_nullable_type, is_leaf_type, is_list_type, is_non_null_type
from graphql.pyutils import Path, Undefined
from strawberry.schema.schema import StrawberryGraphQLCoreExecutionContext
from strawberry.schema.schema_converter import GraphQLCoreConverter

from nightdesk.api.graphql.sharing import written_once
from nightdesk.infra.shared_reads import SharedRows

Write = Callable[[Any], Any]


class _Plain(NamedTuple):
    attribute: str
    kind: Any
    nullable: bool


class _Plan(NamedTuple):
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


def _write_each(write: Write, values: Any) -> list[Any]:
    if not isinstance(values, list) or any(value is None for value in values):
        raise TypeError("not a list without gaps")
    return [write(value) for value in values]


class Executor(StrawberryGraphQLCoreExecutionContext):
    """Wherever the short cut fails, the stock path meets the same error and reports it properly."""

    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        self._plans: dict[int, _Plan] = {}
        self._roots: dict[GraphQLObjectType, Any] = {}

    def execute_collected_root_fields(self, root_type: Any, root: Any, asked: Any, *args: Any) -> Any:
        # Each event of a subscription collects the same fields anew. With the first's, its plans serve again.
        asked = self._roots.setdefault(root_type, asked)
        return super().execute_collected_root_fields(root_type, root, asked, *args)

    def execute_fields(
        self, parent_type: GraphQLObjectType, source: Any, path: Path | None, asked: Any, position: Any
    ) -> Any:
        plan = self._plan(parent_type, asked)
        try:
            answer = len(plan.others) < len(asked) and plan.write(source)
        except Exception:
            answer = None
        if not answer:
            return super().execute_fields(parent_type, source, path, asked, position)
        if not plan.others:
            return answer
        rest: Any = super().execute_fields(parent_type, source, path, plan.others, position)

        def in_order(rest: dict[str, Any]) -> Any:
            return dict.fromkeys(asked) | answer | rest

        async def when_resolved() -> Any:
            return in_order(await rest)

        return when_resolved() if self.is_awaitable(rest) else in_order(rest)

    def complete_list_value(self, return_type: Any, details: Any, *args: Any) -> Any:
        *_, rows, _ = args
        write = partial(self._write_list, rows, return_type, details, *args)
        return written_once(self, rows, details, write) if isinstance(rows, SharedRows) else write()

    def _write_list(self, rows: Any, return_type: Any, details: Any, *args: Any) -> Any:
        if write := self._writer(return_type, details):
            with suppress(Exception):
                return write(rows)
        return super().complete_list_value(return_type, details, *args)

    def _writer(self, kind: Any, details: Any) -> Write | None:
        """None unless all that is asked of `kind` is plain."""
        if isinstance(kind, str):
            return lambda _: kind
        if is_leaf_type(kind):
            write: Write = kind.coerce_output_value
            return write
        if is_list_type(kind) and (write_one := self._writer(get_nullable_type(kind.of_type), details)):
            return partial(_write_each, write_one)
        if isinstance(kind, GraphQLObjectType) and not kind.is_type_of:
            plan = self._plan(kind, self.collect_subfields(kind, details).grouped_field_set)
            return None if plan.others else plan.write
        return None

    def _plan(self, parent: GraphQLObjectType, asked: dict[str, Any]) -> _Plan:
        if plan := self._plans.get(id(asked)):
            return plan
        steps, others = [], {}
        for name, details in asked.items():
            plain = _plain_fields(parent).get(details[0].node.name.value)
            if plain and (write := self._writer(plain.kind, details)):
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

        plan = self._plans[id(asked)] = _Plan(write_all, others, asked)
        return plan
