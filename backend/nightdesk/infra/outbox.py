"""Sends to Redis in the background, so that no reply waits for it."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Iterable

from nightdesk.infra.redis import OUTAGES
from nightdesk.infra.tasks import stop

log = logging.getLogger(__name__)

# The first of a burst goes at once, and what follows within this time goes together.
_GATHERING_SECONDS = 0.02


class Outbox:
    """Gathers a burst into one send. A failed send is dropped: timers and sweeps make up for it."""

    def __init__(self, send: Callable[[set[str]], Awaitable[None]]) -> None:
        self._send = send
        self._waiting: set[str] = set()
        self._sender: asyncio.Task[None] | None = None

    def add(self, items: Iterable[str]) -> None:
        self._waiting.update(items)
        if self._waiting and (self._sender is None or self._sender.done()):
            self._sender = asyncio.create_task(self._drain())

    async def close(self) -> None:
        if self._sender:
            await asyncio.wait([self._sender], timeout=1)
            await stop(self._sender)

    async def _drain(self) -> None:
        while self._waiting:
            batch, self._waiting = self._waiting, set()
            try:
                await self._send(batch)
            except OUTAGES as error:
                log.debug("Redis did not take %d hints: %s", len(batch), error)
            await asyncio.sleep(_GATHERING_SECONDS)
