"""One subscription a process, feeding a bounded wake-up for each watcher."""

import asyncio
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from typing import Self
from weakref import WeakValueDictionary

from broadcaster import Broadcast
from redis.asyncio import Redis

from nightdesk.infra.changes.backend import CHANNEL, CONNECTED, ReconnectingBackend
from nightdesk.infra.ids import new_id
from nightdesk.infra.outbox import Outbox
from nightdesk.infra.tasks import stop

# A write takes a dozen steps, some under a lock, and each step waits for this many watchers.
_TURNS_AT_ONCE = 2


class Watcher:
    """Remembers which topics changed, not how often, so a stalled reader costs no memory."""

    def __init__(self, unaware: Mapping[str, set["Watcher"]]) -> None:
        self.topics = frozenset(unaware)
        # For each topic, the watchers who have no news of it. A hint costs nothing for the others.
        self._unaware = unaware
        self._changed: set[str] = set()
        self._woken = asyncio.Event()
        self._listen_for(self.topics)

    def wake(self, topic: str) -> None:
        self._changed.add(topic)
        self._woken.set()

    def has_news_of(self, topics: Collection[str]) -> bool:
        return not self._changed.isdisjoint(topics)

    async def wait(self, timeout: float) -> frozenset[str]:
        """The topics that changed. After a quiet `timeout`, all of them: a hint may have been lost."""
        if not self._changed:
            with suppress(TimeoutError):
                async with asyncio.timeout(timeout):
                    await self._woken.wait()
        changed, self._changed = self._changed, set()
        self._woken.clear()
        self._listen_for(changed)
        return frozenset(changed or self.topics)

    def leave(self) -> None:
        for watchers in self._unaware.values():
            watchers.discard(self)

    def _listen_for(self, topics: Iterable[str]) -> None:
        for topic in topics:
            self._unaware[topic].add(self)


class Changes:
    def __init__(self, redis: Redis) -> None:
        self._process = new_id("prc")
        # A topic goes with its last watcher, who holds its set.
        self._unaware = WeakValueDictionary[str, set[Watcher]]()
        self._turns = asyncio.Semaphore(_TURNS_AT_ONCE)
        self._broadcast = Broadcast(backend=ReconnectingBackend(redis))
        self._outbox = Outbox(self._publish)

    async def __aenter__(self) -> Self:
        await self._broadcast.connect()
        self._listener = asyncio.create_task(self._listen())
        return self

    async def __aexit__(self, *_: object) -> None:
        await self._outbox.close()
        await stop(self._listener)
        await self._broadcast.disconnect()

    def announce(self, topics: Collection[str]) -> None:
        """Watchers in this process hear at once, with or without Redis."""
        self._wake(topics)
        self._outbox.add(topics)

    @contextmanager
    def watch(self, topics: Collection[str]) -> Iterator[Watcher]:
        watcher = Watcher({topic: self._unaware.setdefault(topic, set()) for topic in topics})
        try:
            yield watcher
        finally:
            watcher.leave()

    async def take_turn(self) -> None:
        """Lets watchers act a few at a time. A thousand at once would hold up each step of every request."""
        async with self._turns:
            await asyncio.sleep(0)

    def _wake(self, topics: Iterable[str]) -> None:
        for topic in topics:
            watchers = self._unaware.get(topic)
            while watchers:
                watchers.pop().wake(topic)

    async def _publish(self, topics: set[str]) -> None:
        await self._broadcast.publish(CHANNEL, " ".join([self._process, *topics]))

    async def _listen(self) -> None:
        async with self._broadcast.subscribe(CHANNEL) as subscriber:
            while True:
                message = (await subscriber.get()).message
                sender, *topics = message.split(" ")
                if message == CONNECTED:
                    self._wake(list(self._unaware))
                elif sender != self._process:
                    self._wake(topics)
