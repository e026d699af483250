import asyncio
from contextlib import suppress

from nightdesk.infra.tasks import stop


async def deaf_once():
    with suppress(asyncio.CancelledError):
        await asyncio.sleep(600)
    await asyncio.sleep(600)


async def test_a_task_that_swallows_its_cancellation_is_stopped_all_the_same():
    task = asyncio.create_task(deaf_once())
    await asyncio.sleep(0)
    await stop(task)
    assert task.cancelled()


async def test_a_task_is_stopped_though_the_one_that_stops_it_is_cancelled_too():
    task = asyncio.create_task(deaf_once())
    stopper = asyncio.create_task(stop(task))
    await asyncio.sleep(0)
    stopper.cancel()
    await asyncio.wait([stopper])
    assert task.cancelled() and stopper.cancelled()
