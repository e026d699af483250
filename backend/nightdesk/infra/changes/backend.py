"""A broadcaster backend that outlives Redis. The stock one goes deaf after a restart."""

import asyncio
import logging
from typing import Any

from broadcaster import BroadcastBackend, Event
from redis.asyncio import Redis

from nightdesk.infra.redis import OUTAGES
from nightdesk.infra.tasks import stop

log = logging.getLogger(__name__)

CHANNEL = "nightdesk:changes"
# Heard after each (re)connection: hints may have been missed.
CONNECTED = ""
_PING_SECONDS = 3


class ReconnectingBackend(BroadcastBackend):
    """Listens on one permanent channel, so `subscribe` has nothing to wait for."""

    def __init__(self, redis: Redis) -> None:
        self._redis = redis
        self._heard: asyncio.Queue[str] = asyncio.Queue(maxsize=1000)

    async def connect(self) -> None:
        self._listener = asyncio.create_task(self._keep_listening())

    async def disconnect(self) -> None:
        await stop(self._listener)

    async def subscribe(self, group: str) -> None:
        pass

    async def unsubscribe(self, group: str) -> None:
        pass

    async def publish(self, channel: str, message: Any) -> None:
        await self._redis.publish(channel, message)

    async def next_published(self) -> Event:
        return Event(CHANNEL, await self._heard.get())

    async def _keep_listening(self) -> None:
        while True:
            try:
                await self._listen()
            except OUTAGES as error:
                log.debug("Lost Redis: %s", error)
            await asyncio.sleep(0.5)

    async def _listen(self) -> None:
        """Returns when a ping goes unanswered."""
        async with self._redis.pubsub() as channel:
            await channel.subscribe(CHANNEL)
            pinged = False
            while (message := await channel.get_message(timeout=_PING_SECONDS)) or not pinged:
                pinged = message is None
                if message is None:
                    await channel.ping()
                elif message["type"] == "subscribe":
                    await self._heard.put(CONNECTED)
                elif message["type"] == "message":
                    await self._heard.put(message["data"].decode(errors="replace"))
