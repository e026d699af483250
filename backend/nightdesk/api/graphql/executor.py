"""graphql-core's executor, with short cuts for plain fields, for lists and for rows that many are sent.

They lean on its internals, so a test holds this equal to the stock executor.
"""

from contextlib import suppress
from functools import partial
from typing import Any

from graphql import GraphQLObjectType
from graphql.pyutils import Path
from strawberry.schema.schema import StrawberryGraphQLCoreExecutionContext

from nightdesk.api.graphql.columns import Columns
from nightdesk.api.graphql.sharing import written_once
from nightdesk.infra.shared_reads import SharedRows


class Executor(Columns, StrawberryGraphQLCoreExecutionContext):
    """Wherever a short cut fails, the stock path meets the same error and reports it properly."""

    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        self._roots: dict[GraphQLObjectType, Any] = {}

    def execute_collected_root_fields(self, root_type: Any, root: Any, asked: Any, *args: Any) -> Any:
        # Each event of a subscription collects the same fields anew. With the first's, its plans serve again.
        asked = self._roots.setdefault(root_type, asked)
        return super().execute_collected_root_fields(root_type, root, asked, *args)

    def execute_fields(
        self, parent_type: GraphQLObjectType, source: Any, path: Path | None, asked: Any, position: Any
    ) -> Any:
        plan = self.plan(parent_type, asked)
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

    def complete_list_value(self, kind: Any, details: Any, info: Any, path: Path, rows: Any, at: Any) -> Any:
        row_by_row = partial(super().complete_list_value, kind, details, info, path, rows, at)
        write = self.writer(kind, details)

        def at_once() -> Any:
            if write:
                with suppress(Exception):
                    return write(rows)
            return row_by_row()

        async def by_column() -> Any:
            with suppress(Exception):
                return await self.write_column(kind.of_type, details, path, rows)
            written: Any = row_by_row()
            return await written if self.is_awaitable(written) else written

        if isinstance(rows, SharedRows):
            return written_once(self, rows, details, at_once)
        return by_column() if not write and isinstance(rows, list) and len(rows) > 1 else at_once()
