import asyncio
import os
import signal
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import asyncpg
import psutil
import pytest
import redis

from nightdesk.infra import embedded
from nightdesk.infra.errors import StartError
from tests.support.server import eventually, is_alive, kill_tree

LAUNCHER = """
import pathlib, sys
from nightdesk.infra import embedded
folder = pathlib.Path(sys.argv[1])
with embedded.postgres(folder) as url, embedded.valkey(folder):
    print(url, flush=True)
    sys.stdin.read()
"""


def ask(url, statement):
    async def fetch():
        connection = await asyncpg.connect(url)
        try:
            return await connection.fetchval(statement)
        finally:
            await connection.close()

    # A loop of its own: asyncio.run would unset the one that the async tests share.
    with asyncio.Runner(loop_factory=asyncio.new_event_loop) as runner:
        return runner.run(fetch())


def answers(url):
    try:
        return ask(url, "SELECT true")
    except (OSError, asyncpg.PostgresError):
        return False


def server_process(folder, name):
    return psutil.Process(int((folder / name / "server.pid").read_text()))


@contextmanager
def launched(folder):
    command = [sys.executable, "-c", LAUNCHER, folder]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as launcher:
        yield launcher, launcher.stdout.readline().strip()


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """One cluster for the module, under a parent that only its owner may enter."""
    parent = tmp_path_factory.mktemp("pg")
    parent.chmod(0o700)
    with embedded.postgres(parent / "data") as url:
        ask(url, "CREATE TABLE kept (word text)")
    return parent / "data"


def test_the_database_is_durable_and_knows_letters_beyond_ascii(folder):
    with embedded.postgres(folder) as url:
        ask(url, "CREATE EXTENSION pg_trgm")
        ask(url, "CREATE DATABASE another")
        assert ask(url, "SELECT lower('ÉΩЖ')") == "éωж"
        assert ask(url, "SELECT similarity('отчёты', 'отчёт')") > 0.5
        assert [ask(url, f"SHOW {name}") for name in ("fsync", "jit", "listen_addresses")] == [
            "on",
            "off",
            "",
        ]


def test_only_a_first_start_shows_progress(folder, tmp_path):
    first, later = [], []
    with embedded.postgres(tmp_path, first.append), embedded.postgres(folder, later.append):
        assert first == ["Creating the database (first start only)"]
        assert later == []


def test_data_and_sockets_are_private_and_no_parent_is_loosened(folder):
    with embedded.postgres(folder), embedded.valkey(folder):
        for path in (folder.parent, folder, folder / "postgres", folder / "valkey"):
            assert (path.stat().st_mode & 0o777, path.stat().st_uid) == (0o700, os.geteuid())
        for name in ("postgres", "valkey"):
            server = server_process(folder, name)
            assert server.uids().real != 0
            assert server.username() != "nobody" or os.geteuid() != 0
            assert server.net_connections("inet") == []


def test_valkey_keeps_nothing_and_works_in_a_folder_too_long_for_a_socket(tmp_path):
    folder = tmp_path / ("a long name? " * 12)
    with embedded.valkey(folder) as url:
        assert redis.from_url(url).set("word", "gone")
    assert not Path(url.removeprefix("unix://")).parent.parent.exists()
    with embedded.valkey(folder) as url:
        assert redis.from_url(url).get("word") is None


def test_a_second_launcher_is_refused_and_the_first_is_unharmed(folder):
    with embedded.postgres(folder) as url:
        with pytest.raises(StartError, match="already using"), embedded.postgres(folder):
            pass
        assert answers(url)


def test_a_server_that_dies_is_started_again(folder):
    with embedded.postgres(folder) as url:
        first = server_process(folder, "postgres")
        first.kill()
        eventually(lambda: not is_alive(first) and answers(url))


def test_the_servers_stop_when_their_launcher_is_killed(folder):
    with launched(folder) as (launcher, _):
        family = psutil.Process(launcher.pid).children(recursive=True)
        launcher.kill()
    eventually(lambda: not any(map(is_alive, family)))


def test_servers_that_outlived_their_launcher_are_replaced(folder):
    with launched(folder) as (launcher, _):
        orphans = [server_process(folder, name) for name in ("postgres", "valkey")]
        for tether in set(psutil.Process(launcher.pid).children()) - set(orphans):
            tether.kill()
        launcher.kill()
    assert all(map(is_alive, orphans))
    with embedded.postgres(folder) as url, embedded.valkey(folder):
        assert answers(url)
        assert not any(map(is_alive, orphans))


def test_a_commit_survives_a_kill_of_everything_and_a_reused_pid_is_left_alone(folder):
    with launched(folder) as (launcher, url):
        ask(url, "INSERT INTO kept VALUES ('committed')")
        kill_tree(launcher.pid)
    with subprocess.Popen(["sleep", "600"]) as bystander:
        try:
            for name in ("server.pid", "data/postmaster.pid", "data/.s.PGSQL.5432.lock"):
                stale = folder / "postgres" / name
                stale.write_text("\n".join([str(bystander.pid), *stale.read_text().split("\n")[1:]]))
            with embedded.postgres(folder) as url:
                assert ask(url, "SELECT word FROM kept") == "committed"
            assert bystander.poll() is None
        finally:
            bystander.send_signal(signal.SIGKILL)


def test_a_server_that_cannot_start_says_why_in_one_line(folder):
    version = folder / "postgres" / "data" / "PG_VERSION"
    original = version.read_text()
    version.write_text("9.6\n")
    try:
        with pytest.raises(StartError, match=r"^.*incompatible with server.*$"), embedded.postgres(folder):
            pass
    finally:
        version.write_text(original)


def test_a_folder_of_binaries_is_used_when_named(tmp_path):
    with embedded.valkey(tmp_path):
        installed = Path(server_process(tmp_path, "valkey").exe()).parent
    with embedded.valkey(tmp_path, binaries=installed) as url:
        assert redis.from_url(url).ping()
    with (
        pytest.raises(StartError, match="no program named valkey-server"),
        embedded.valkey(tmp_path, binaries=tmp_path),
    ):
        pass
