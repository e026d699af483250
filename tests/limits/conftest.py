"""Here the API is a real `nightdesk serve` under a cap on memory. A call has a minute, as in other tests."""

import resource

import httpx2
import psutil
import pytest

from nightdesk.app import open_desk
from tests.support.databases import empty_database
from tests.support.server import Server

MOST_MEMORY = 2 * 2**30


@pytest.fixture(scope="session")
def own_stores(stores, tmp_path_factory):
    return {
        "database_url": empty_database(stores["database_url"]),
        "redis_url": f"{stores['redis_url']}?db=5",
        "data_dir": tmp_path_factory.mktemp("capped"),
    }


@pytest.fixture(scope="session")
def capped(own_stores):
    env = {f"NIGHTDESK_{name.upper()}": value for name, value in own_stores.items()}
    with Server(own_stores["data_dir"], env=env) as server:
        psutil.Process(server.process.pid).rlimit(resource.RLIMIT_DATA, (MOST_MEMORY, MOST_MEMORY))
        yield server


@pytest.fixture(scope="session")
async def desk(capped, own_stores):
    async with open_desk(**own_stores) as desk:
        yield desk


@pytest.fixture(scope="session")
async def http(capped):
    async with httpx2.AsyncClient(base_url=capped.url, timeout=60) as http:
        http.cookies.jar.set_cookie = lambda _: None
        yield http
