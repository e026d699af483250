"""Most fields of a list are scalars that are plain attributes. They need none of a resolver's machinery.

This leans on graphql-core's internals, so a test holds it equal to the stock executor.
"""

from collections.abc import Callable
from functools import cache, partial
from typing import Any

from graphql import GraphQLObjectType, get_nullable_type, is_leaf_type, is_non_null_type
from graphql.pyutils import Path, Undefined
from strawberry.schema.schema import StrawberryGraphQLCoreExecutionContext
from strawberry.schema.schema_converter import GraphQLCoreConverter

from nightdesk.api.graphql.sharing import written_once
from nightdesk.infra.shared_reads import SharedRows


@cache
def _plain_scalars(parent: GraphQLObjectType) -> dict[str, tuple[str, Callable[[Any], Any], bool]]:
    """By field name: the attribute, how to write its value, and whether that may be null."""
    plain = {}
    for name, field in parent.fields.items():
        source, kind = (
            field.extensions.get(GraphQLCoreConverter.DEFINITION_BACKREF),
            get_nullable_type(field.type),
        )
        if source and source.is_basic_field and is_leaf_type(kind):
            plain[name] = source.python_name, kind.coerce_output_value, not is_non_null_type(field.type)
    return plain


class Executor(StrawberryGraphQLCoreExecutionContext):
    def execute_field(
        self,
        parent_type: GraphQLObjectType,
        source: Any,
        field_details_list: Any,
        path: Path,
        position_context: Any,
    ) -> Any:
        if plain := _plain_scalars(parent_type).get(field_details_list[0].node.name.value):
            attribute, write, nullable = plain
            try:
                value = getattr(source, attribute)
                if value is None and nullable:
                    return None
                if value is not None and (written := write(value)) not in (None, Undefined):
                    return written
            except Exception:
                pass  # The stock path meets the same error, and reports it properly.
        return super().execute_field(parent_type, source, field_details_list, path, position_context)

    def complete_list_value(
        self,
        return_type: Any,
        field_details_list: Any,
        info: Any,
        path: Path,
        result: Any,
        position_context: Any,
    ) -> Any:
        write = partial(
            super().complete_list_value, return_type, field_details_list, info, path, result, position_context
        )
        return (
            written_once(self, result, field_details_list, write)
            if isinstance(result, SharedRows)
            else write()
        )
