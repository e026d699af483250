import asyncio
from contextlib import suppress

from nightdesk.infra.tasks import stop


async def test_a_task_that_swallows_its_cancellation_is_stopped_all_the_same():
    async def deaf_once():
        with suppress(asyncio.CancelledError):
            await asyncio.sleep(600)
        await asyncio.sleep(600)

    task = asyncio.create_task(deaf_once())
    await asyncio.sleep(0)
    await stop(task)
    assert task.cancelled()
