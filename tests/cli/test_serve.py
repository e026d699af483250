import json
import signal
import socket
import subprocess
import urllib.request
from importlib.metadata import version

import psutil
import pytest
from websockets.sync.client import connect

from nightdesk.infra import embedded
from tests.support.commands import nightdesk, runs_of, the_one_line
from tests.support.server import NIGHTDESK, Server, environment, eventually, is_alive

INBOX = {"query": "subscription { inbox { issueCount } }"}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """A data folder for the tests that start and stop servers."""
    return tmp_path_factory.mktemp("restarted")


def signs_in(link):
    cookies = urllib.request.HTTPCookieProcessor()
    browser = urllib.request.build_opener(cookies)
    browser.error = lambda *_: None
    browser.open(link.strip())
    return any(cookie.name == "nightdesk_session" for cookie in cookies.cookiejar)


def test_the_version_is_the_packages():
    assert nightdesk("--version", env={}).stdout.decode() == f"nightdesk {version('nightdesk')}\n"


def test_a_first_start_shows_progress_a_link_and_writes_private_credentials(served):
    assert "Creating the database" in served.output
    assert signs_in(served.sign_in_link)
    assert (served.data_dir / "credentials.json").stat().st_mode & 0o777 == 0o600
    assert served.graphql("{ viewer { handle } }") == {"viewer": {"handle": "admin"}}
    assert served.token not in served.output
    assert served.output.count(served.sign_in_link.rpartition("/")[2]) == 1


def test_after_a_kill_of_everything_the_data_the_token_and_the_spool_are_all_there(folder, agent_name):
    local = {"NIGHTDESK_DATA_DIR": folder}
    with Server(folder) as first:
        nightdesk("run", "--agent", agent_name, "echo", "before", env=local)
        first.kill()
    nightdesk("run", "--agent", agent_name, "echo", "meanwhile", env=local)
    with Server(folder) as second:
        assert second.token == first.token
        assert second.url in second.output
        eventually(lambda: [len(run["reports"]) for run in runs_of(second, agent_name)] == [1, 1])


def test_ctrl_c_stops_everything_quietly_with_streams_open_and_a_reset_works_afterwards(folder):
    with Server(folder) as server:
        family = psutil.Process(server.process.pid).children(recursive=True)
        bearer = {"Authorization": f"Bearer {server.token}"}
        headers = bearer | {"Content-Type": "application/json", "Accept": "text/event-stream"}
        request = urllib.request.Request(f"{server.url}/graphql", json.dumps(INBOX).encode(), headers)
        address = server.url.replace("http", "ws") + "/graphql"
        with (
            urllib.request.urlopen(request) as events,
            connect(address, subprotocols=["graphql-transport-ws"], additional_headers=bearer) as live,
        ):
            assert any(b"issueCount" in line for line in events)
            live.send(json.dumps({"type": "connection_init"}))
            live.recv()
            live.send(json.dumps({"type": "subscribe", "id": "1", "payload": INBOX}))
            assert "issueCount" in live.recv()
            assert server.stop(signal.SIGINT) == 0
    assert server.output.endswith("Stop it with Ctrl-C.\n")
    assert not any(map(is_alive, family))

    link = nightdesk("reset-password", "admin", "--data-dir", folder, env={}).stdout.decode()
    assert link.startswith(f"{server.url}/sign-in/")


def test_a_password_is_reset_while_the_server_runs(served):
    local = {"NIGHTDESK_DATA_DIR": served.data_dir}
    assert signs_in(nightdesk("reset-password", "admin", env=local).stdout.decode())
    assert "nobody-here" in the_one_line(nightdesk("reset-password", "nobody-here", env=local))
    assert served.graphql("{ viewer { handle } }")["viewer"]


def test_a_worker_of_its_own_writes_the_reports_on_servers_named_by_url(folder, tmp_path, agent_name):
    with embedded.postgres(folder) as database_url, embedded.valkey(folder) as redis_url:
        env = {"NIGHTDESK_DATABASE_URL": database_url, "NIGHTDESK_REDIS_URL": redis_url}
        with Server(tmp_path, "--no-worker", env=env) as server:
            assert psutil.Process(server.process.pid).children() == []
            nightdesk("run", "--agent", agent_name, "--data-dir", tmp_path, "true", env={})
            assert runs_of(server, agent_name)[0]["reports"] == []
            worker = subprocess.Popen([*NIGHTDESK, "worker", "--data-dir", tmp_path], env=environment(**env))
            try:
                eventually(lambda: runs_of(server, agent_name)[0]["reports"])
            finally:
                worker.terminate()
            assert worker.wait(60) == 0


def test_a_second_server_on_the_folder_is_one_line(served):
    done = nightdesk("serve", "--data-dir", served.data_dir, "--port", 0, env={})
    assert "already using" in the_one_line(done)


def test_a_taken_port_is_one_line(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        done = nightdesk("serve", "--data-dir", tmp_path, "--port", port, env={})
    assert f"Port {port} on 127.0.0.1 is already in use" in the_one_line(done)


@pytest.mark.parametrize(
    ("name", "value", "cause"),
    [
        ("DATABASE_URL", "postgresql://me:hunter2@{closed}/desk", "Cannot reach the database"),
        ("DATABASE_URL", "postgresql://me:hunter2/x@{closed}/desk", "database"),
        ("REDIS_URL", "redis://:hunter2@{closed}", "Cannot reach Redis"),
        ("REDIS_URL", "redis://:hunter2/x@{closed}", "Redis"),
        ("DATABASE_URL", "mysql://me:hunter2@{closed}/desk", "NIGHTDESK_DATABASE_URL is not valid"),
        ("PUBLIC_URL", "desk.example.com", "NIGHTDESK_PUBLIC_URL is not valid"),
        ("PORT", "eighty", "NIGHTDESK_PORT is not valid"),
    ],
)
def test_a_bad_setting_is_one_line_with_no_password_in_it(folder, closed_url, name, value, cause):
    env = {"NIGHTDESK_PORT": 0, f"NIGHTDESK_{name}": value.format(closed=closed_url.removeprefix("http://"))}
    line = the_one_line(nightdesk("serve", "--data-dir", folder, env=env))
    assert cause.lower() in line.lower()
    assert "hunter2" not in line


@pytest.mark.parametrize(
    ("command", "cause"),
    [(["worker"], "No Nightdesk is running"), (["reset-password", "a"], "no Nightdesk database")],
)
def test_a_command_on_the_wrong_folder_says_so_and_creates_nothing(tmp_path, command, cause):
    assert cause in the_one_line(nightdesk(*command, "--data-dir", tmp_path / "typo", env={}))
    assert not (tmp_path / "typo").exists()
