"""Lets the subscribers of one view share one read."""

import asyncio
from collections.abc import Callable, Coroutine, Hashable
from typing import Any, TypeVar

T = TypeVar("T")


class SharedReads:
    def __init__(self) -> None:
        self._under_way: dict[Hashable, tuple[int, asyncio.Task[Any]]] = {}

    async def join(
        self, view: Hashable, read: Callable[[], Coroutine[Any, Any, T]], *, since: int, now: int
    ) -> T:
        """Joins a read of `view` that began at tick `since` or later, else begins one. None is ever stale."""
        entry = self._under_way.get(view)
        if entry is None or entry[0] < since:
            entry = self._under_way[view] = now, asyncio.create_task(read())
            entry[1].add_done_callback(lambda _: self._forget(view, entry))
        result: T = await asyncio.shield(entry[1])
        return result

    def _forget(self, view: Hashable, entry: object) -> None:
        if self._under_way.get(view) is entry:
            del self._under_way[view]
