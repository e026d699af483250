import asyncio
from collections.abc import Awaitable, Iterable
from typing import Any


async def stop(*tasks: asyncio.Task[Any]) -> None:
    """Cancels until they have ended: on Python 3.11 a call to Redis can swallow one cancellation.

    A caller that is cancelled meanwhile learns of it afterwards, or it would leave them running for good.
    """
    interruption = None
    while running := [task for task in tasks if not task.done()]:
        for task in running:
            task.cancel()
        try:
            await asyncio.wait(running, timeout=0.5)
        except asyncio.CancelledError as cancelled:
            interruption = cancelled
    await asyncio.gather(*tasks, return_exceptions=True)
    if interruption:
        raise interruption


async def try_each(calls: Iterable[Awaitable[object]]) -> None:
    """In turn. One that fails holds up no other: the first error is raised once all have been tried."""
    first: Exception | None = None
    for call in calls:
        try:
            await call
        except Exception as error:
            first = first or error
    if first:
        raise first
