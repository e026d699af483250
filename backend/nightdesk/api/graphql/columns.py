"""A list is written a field at a time, so what graphql-core works out for each cell is done once a column."""

import asyncio
from collections.abc import Awaitable, Iterable
from itertools import islice
from typing import Any

from graphql import GraphQLObjectType, get_argument_values, get_nullable_type, is_list_type, is_non_null_type
from graphql.pyutils import Path

from nightdesk.api.graphql.plans import Planning


class Columns(Planning):
    async def write_column(self, declared: Any, details: Any, path: Path, values: list[Any]) -> list[Any]:
        """Raises where any cell has an error, and does not say which."""
        present = [value for value in values if value is not None]
        if len(present) < len(values) and is_non_null_type(declared):
            raise ValueError("a required value is null")
        kind = get_nullable_type(declared)
        if not present:
            return values
        if write := self.writer(kind, details):
            written = [write(value) for value in present]
        elif is_list_type(kind):
            written = await self._write_lists(kind.of_type, details, path, present)
        else:
            written = await self._write_objects(kind, details, path, present)
        cells = iter(written)
        return [None if value is None else next(cells) for value in values]

    async def _write_lists(self, item: Any, details: Any, path: Path, lists: list[Any]) -> list[Any]:
        if not all(isinstance(each, list | tuple) for each in lists):
            raise TypeError("not a list")
        cells = iter(await self.write_column(item, details, path, [row for each in lists for row in each]))
        return [list(islice(cells, len(each))) for each in lists]

    async def _write_objects(self, kind: Any, details: Any, path: Path, rows: list[Any]) -> list[Any]:
        if not (plan := self.plan_within(kind, details)):
            raise TypeError("each row may have its own type")
        in_order = dict.fromkeys(plan.asked)
        answers = [in_order | plan.write(row) for row in rows]
        columns = await _settled(
            self._resolve(kind, field, Path(path, name, kind.name), rows)
            for name, field in plan.others.items()
        )
        for name, column in zip(plan.others, columns, strict=True):
            for answer, cell in zip(answers, column, strict=True):
                answer[name] = cell
        return answers

    async def _resolve(self, parent: GraphQLObjectType, details: Any, path: Path, rows: list[Any]) -> Any:
        first = details[0]
        field = parent.fields[first.node.name.value]
        info = self.build_resolve_info(field, [each.node for each in details], parent, path)
        arguments = get_argument_values(
            field, first.node, self.variable_values, first.fragment_variable_values
        )
        resolve = field.resolve or self.field_resolver
        values = [resolve(row, info, **arguments) for row in rows]
        if waiting := [place for place, value in enumerate(values) if self.is_awaitable(value)]:
            for place, value in zip(waiting, await _settled(values[at] for at in waiting), strict=True):
                values[place] = value
        return await self.write_column(field.type, details, path, values)


async def _settled(awaitables: Iterable[Awaitable[Any]]) -> list[Any]:
    """Their results. One's failure is raised only when none is still at work."""
    results = await asyncio.gather(*awaitables, return_exceptions=True)
    for result in results:
        if isinstance(result, BaseException):
            raise result
    return results
