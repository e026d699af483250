"""Keyset connections. The page and the count are each read only when they are asked for."""

import asyncio
from functools import cache
from typing import Annotated, Any

import strawberry

from nightdesk.api.graphql.context import Context, Info
from nightdesk.api.graphql.fields import described, object_type, resolves
from nightdesk.domain.paging import Listing, Page, page_size

First = Annotated[int | None, strawberry.argument(description="How many, from 0 to 100; 50 by default.")]
After = Annotated[str | None, strawberry.argument(description="The `endCursor` of the page before.")]


class Slice:
    def __init__(self, listing: Listing[Any], first: int | None, after: str | None) -> None:
        self.listing, self._first, self._after = listing, page_size(first), after
        self._page: Page[Any] | None = None
        self._reading = asyncio.Lock()

    async def page(self, context: Context) -> Page[Any]:
        async with self._reading:
            self._page = self._page or await context.read(
                lambda uow, _: self.listing.page(uow, self._first, self._after)
            )
        return self._page


@object_type
class PageInfo:
    """Where a page ends."""

    has_next_page: bool = described("Whether more follows.")
    end_cursor: str | None = described("Pass this as `after` for the next page.")


@cache
def connection_of(node: type) -> type:
    class Connection:
        @resolves(list[node])  # type: ignore[valid-type]
        @staticmethod
        async def nodes(root: Slice, info: Info) -> Any:
            """The page's rows."""
            return (await root.page(info.context)).nodes

        @resolves(PageInfo)
        @staticmethod
        async def page_info(root: Slice, info: Info) -> Any:
            """Where the page ends."""
            return await root.page(info.context)

        @resolves(int)
        @staticmethod
        async def total_count(root: Slice, info: Info) -> int:
            """How many rows the whole list has."""
            return await info.context.read(lambda uow, _: root.listing.count(uow))

    return strawberry.type(Connection, name=f"{node.__name__}Connection", description="One page of a list.")
