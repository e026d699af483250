"""`nightdesk serve` when PostgreSQL or Valkey fails."""

import os
import signal
from contextlib import suppress

import httpx2
import pytest

from nightdesk.client import Client, Unavailable
from tests.support.databases import own_settings, sql
from tests.support.server import Server, eventually


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("desk")) as server:
        yield server


def pid_of(server, store):
    with suppress(ValueError, FileNotFoundError):
        return int((server.data_dir / store / "server.pid").read_text())


def status_of(server, path):
    return httpx2.get(server.url + path, timeout=60, trust_env=False).status_code


@pytest.mark.parametrize("store", ["postgres", "valkey"])
def test_a_server_that_dies_is_started_again_and_the_worker_goes_on(server, store):
    pid = pid_of(server, store)
    os.kill(pid, signal.SIGKILL)
    eventually(lambda: pid_of(server, store) not in (pid, None))

    def ran():
        with suppress(Unavailable):
            with Client(server.url, server.token, agent=store).run() as run:
                pass
            return run

    run = eventually(ran)
    query = "query($id: ID!) { run(id: $id) { reports { automatic } } }"
    assert eventually(lambda: server.graphql(query, id=run.id)["run"]["reports"]) == [{"automatic": True}]


def test_a_frozen_redis_leaves_it_ready(server):
    os.kill(valkey := pid_of(server, "valkey"), signal.SIGSTOP)
    try:
        assert status_of(server, "/readyz") == 200
    finally:
        os.kill(valkey, signal.SIGCONT)


def test_it_lives_but_is_not_ready_while_the_database_lets_nobody_in(stores, tmp_path):
    env, admin = own_settings(stores, tmp_path), stores["database_url"]
    [(role,)] = sql(env["NIGHTDESK_DATABASE_URL"], "SELECT current_user")
    with Server(tmp_path, "--no-worker", env=env) as server:
        sql(admin, f"ALTER ROLE {role} NOLOGIN")
        sql(admin, "SELECT pg_terminate_backend(pid, 10000) FROM pg_stat_activity WHERE usename = $1", role)
        eventually(lambda: status_of(server, "/readyz") == 503)
        assert status_of(server, "/healthz") == 200
        sql(admin, f"ALTER ROLE {role} LOGIN")
        eventually(lambda: status_of(server, "/readyz") == 200)
