"""Most fields of a list are scalars that are plain attributes. They need none of a resolver's machinery.

This leans on graphql-core's internals, so a test holds it equal to the stock executor.
"""

from collections.abc import Callable
from functools import cache
from typing import Any

from graphql import GraphQLObjectType, get_nullable_type, is_leaf_type, is_non_null_type
from graphql.pyutils import Path, Undefined
from strawberry.schema.schema import StrawberryGraphQLCoreExecutionContext
from strawberry.schema.schema_converter import GraphQLCoreConverter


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
