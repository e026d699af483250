"""How many model calls, and how many jobs that make them, go on at a time."""

import asyncio
from collections import Counter
from collections.abc import Awaitable, Callable, Coroutine, Iterable
from datetime import timedelta
from typing import Any

from nightdesk.domain.desk import Desk, Uow

HEAD_START_SECONDS = 2
# For the judge, and again for the coach. That leaves two of a worker's places to reports and alerts.
MAX_LONG_JOBS = 3
_at_work: Counter[str] = Counter()


def long_job(
    kind: str, work: Callable[[Desk, str], Awaitable[None]], whose: str = "judge"
) -> Callable[..., Awaitable[None]]:
    """A job's handler. `work` opens its own transactions, so that none spans a model call."""

    async def handle(uow: Uow, id: str, organisation: str) -> None:
        if _at_work[whose] >= MAX_LONG_JOBS:
            enqueue_long_job(uow, kind, organisation, id, timedelta(seconds=3))
            return
        _at_work[whose] += 1
        try:
            await work(uow.desk, id)
        finally:
            _at_work[whose] -= 1

    return handle


def enqueue_long_job(
    uow: Uow, kind: str, organisation_id: str, id: str, wait: timedelta | None = None
) -> None:
    job = uow.enqueue(kind, organisation_id, id=id, organisation=organisation_id)
    if wait:
        job.due_at = uow.now + wait


async def side_by_side(calls: Iterable[Coroutine[Any, Any, None]], room: Callable[[], int]) -> None:
    """Keeps `room()` calls under way. The first has a head start, so that a wrong key is tried once."""
    under_way: set[asyncio.Task[None]] = set()
    try:
        async with asyncio.TaskGroup() as group:
            for place, call in enumerate(calls):
                under_way.add(group.create_task(call))
                if place == 0:
                    await asyncio.wait(under_way, timeout=HEAD_START_SECONDS)
                while len(under_way := {task for task in under_way if not task.done()}) >= max(1, room()):
                    await asyncio.wait(under_way, return_when=asyncio.FIRST_COMPLETED)
    except ExceptionGroup as errors:
        raise errors.exceptions[0] from None
