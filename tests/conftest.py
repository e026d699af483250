"""One real server for the whole run, in the tests' event loop. Each test gets its own organisations."""

import asyncio
from contextvars import ContextVar

import pytest
from hypothesis import settings
from sqlalchemy import event

from nightdesk.app import open_desk
from nightdesk.infra.embedded import postgres, valkey
from nightdesk.worker import work
from tests.support.api import serving
from tests.support.cast import Cast
from tests.support.provider import Provider

settings.register_profile("quick", derandomize=True, deadline=None, database=None, max_examples=150)
settings.load_profile("quick")

IN_WORKER = ContextVar("in_worker", default=False)


async def _work(desk):
    IN_WORKER.set(True)
    await work(desk)


@pytest.fixture(scope="session")
def stores(tmp_path_factory):
    folder = tmp_path_factory.mktemp("desk")
    with postgres(folder) as database_url, valkey(folder) as redis_url:
        yield {"database_url": database_url, "redis_url": redis_url, "data_dir": folder}


@pytest.fixture(scope="session")
async def desk(stores):
    async with open_desk(**stores) as desk:
        yield desk


@pytest.fixture(scope="session")
async def http(desk):
    """A client for the API, which has a worker beside it."""
    working = asyncio.create_task(_work(desk))
    async with serving(desk) as http:
        yield http
    working.cancel()
    await asyncio.wait([working])


@pytest.fixture
async def cast(desk, http):
    return await Cast.gather(desk, http)


@pytest.fixture
def provider():
    with Provider() as provider:
        yield provider


@pytest.fixture
def statements(desk):
    """The SQL that requests send from now on. The worker's is left out, as is the server's heartbeat."""
    sent = []

    def record(_connection, _cursor, statement, *_):
        if not IN_WORKER.get() and "INTO uptime" not in statement:
            sent.append(statement)

    engines = desk.database.engine.sync_engine, desk.database.reading.sync_engine
    for engine in engines:
        event.listen(engine, "before_cursor_execute", record)
    yield sent
    for engine in engines:
        event.remove(engine, "before_cursor_execute", record)
