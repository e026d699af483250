"""Lets the subscribers of one view share its reads."""

import asyncio
import math
import time
from collections.abc import Awaitable, Callable, Hashable, Iterable
from typing import Any, Generic, TypeVar
from weakref import WeakValueDictionary

T = TypeVar("T")

# The first change is read at once; those that follow within this time become one.
COALESCE_SECONDS = 0.025


class SharedRead(Generic[T]):
    """Its reads run one at a time, so an older `value` never replaces a newer one."""

    value: T

    def __init__(self, read: Callable[[], Awaitable[T]]) -> None:
        self._read = read
        self._reading = asyncio.Lock()
        self._next: asyncio.Task[None] | None = None
        self._read_at = -math.inf

    @property
    def age(self) -> float:
        """Seconds since the read that gave `value` began."""
        return time.monotonic() - self._read_at

    async def refresh(self) -> None:
        """Waits for a read that begins after this call, so `value` is never stale."""
        self._next = self._next or asyncio.create_task(self._read_next())
        await asyncio.shield(self._next)

    async def _read_next(self) -> None:
        async with self._reading:
            if self.age < COALESCE_SECONDS:
                await asyncio.sleep(COALESCE_SECONDS - self.age)
            self._next, began = None, time.monotonic()
            self.value = await self._read()
            self._read_at = began


class SharedReads:
    def __init__(self) -> None:
        self._held: WeakValueDictionary[Hashable, SharedRead[Any]] = WeakValueDictionary()

    def of(self, key: Hashable, read: Callable[[], Awaitable[T]]) -> SharedRead[T]:
        """`key` must say all that the answer depends on. It is forgotten when the last holder lets go."""
        return self._held.setdefault(key, SharedRead(read))


class SharedRows(list[T]):
    """Rows that go to many subscribers. A door keeps what it made of them in `written`, for the next."""

    def __init__(self, rows: Iterable[T]) -> None:
        super().__init__(rows)
        self.written: dict[Hashable, Any] = {}
