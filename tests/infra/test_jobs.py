"""Jobs are done once, whatever happens to Redis or to the worker that holds them."""

import asyncio
import secrets

import pytest
from sqlalchemy import func, update

from nightdesk import worker
from nightdesk.domain.access.models import Organisation
from nightdesk.infra.jobs import Job
from tests.support.caller import until


@pytest.fixture
def job(cast, desk, monkeypatch):
    """Enqueues a job that calls `handler`, and then adds a mark to the organisation's name."""

    async def enqueue(handler=None, *, tell_redis=True):
        async def handle(uow):
            if handler:
                await handler()
            await uow.db.execute(
                update(Organisation).filter_by(id=cast.organisation_id).values(name=Organisation.name + "!")
            )

        kind = secrets.token_hex(4)
        monkeypatch.setitem(worker.HANDLERS, kind, handle)
        async with desk.write() as uow:
            uow.enqueue(kind, cast.organisation_id)
            [job_id] = uow.job_ids
            if not tell_redis:
                uow.job_ids.clear()
        return job_id

    return enqueue


async def make_due(desk, job_id):
    async with desk.write() as uow:
        await uow.db.execute(update(Job).filter_by(id=job_id).values(due_at=func.now()))


async def name_once_done(cast, desk, job_id):
    async def is_done():
        async with desk.read() as uow:
            return await uow.db.get(Job, job_id) is None

    await until(is_done)
    return (await cast.owner.query("{ organisation { name } }"))["name"]


async def test_a_job_that_redis_never_heard_of_is_done_by_the_sweep(cast, desk, job):
    assert await name_once_done(cast, desk, await job(tell_redis=False)) == "Home!"


async def test_workers_that_race_for_a_job_do_it_once(cast, desk, job):
    job_id = await job()
    await asyncio.gather(*(worker.perform(desk, job_id) for _ in range(5)))
    assert await name_once_done(cast, desk, job_id) == "Home!"


async def test_a_worker_that_lost_its_lease_commits_nothing(cast, desk, job):
    holding, release = asyncio.Event(), asyncio.Event()

    async def stall_the_first():
        if not holding.is_set():
            holding.set()
            await release.wait()

    job_id = await job(stall_the_first, tell_redis=False)
    stalled = asyncio.create_task(worker.perform(desk, job_id))
    await holding.wait()
    await make_due(desk, job_id)
    await worker.perform(desk, job_id)
    release.set()
    await stalled
    assert await name_once_done(cast, desk, job_id) == "Home!"


async def test_a_job_that_keeps_failing_is_shown_to_admins_and_tried_until_it_works(cast, desk, job):
    broken = True

    async def fail():
        if broken:
            raise ValueError("words from a private workspace")

    async def failing(caller):
        return (await caller.query("{ organisation { failingJobs { id lastError } } }"))["failingJobs"]

    async def tried_again():
        await make_due(desk, job_id)
        await worker.perform(desk, job_id)
        return await failing(cast.owner)

    job_id = await job(fail)
    assert await until(tried_again) == [{"id": job_id, "lastError": "ValueError"}]
    assert await failing(cast.member) == await failing(cast.outsider) == []
    broken = False
    await tried_again()
    assert await name_once_done(cast, desk, job_id) == "Home!"
