"""Logs, the outside ping, `doctor` and `serve --workers`, on real processes."""

import json
import urllib.request

import psutil
import pytest

from nightdesk.app import open_desk
from nightdesk.domain.upkeep.pinging import ping_if_working
from tests.backups.sample import fill
from tests.support.commands import nightdesk
from tests.support.databases import empty_database, own_settings, sql
from tests.support.receiver import receiving
from tests.support.server import PATIENCE_SECONDS, Server, eventually, is_alive

METRICS_TOKEN = "the-token-of-the-host"


def doctor(env):
    """What it finds wrong, by part."""
    done = nightdesk("doctor", env=env)
    lines = done.stdout.decode().splitlines()
    wrong = {line[6:19].strip(): line[19:] for line in lines if line.startswith("WRONG")}
    assert (done.returncode, done.stderr) == (1 if wrong else 0, b"")
    # The disk is the machine's, and not the test's.
    return {part: text for part, text in wrong.items() if "has only" not in text}


def test_doctor_passes_a_sound_server_and_names_each_fault_with_its_remedy(stores, tmp_path, closed_url):
    env = own_settings(stores, tmp_path / "desk")
    url, closed = env["NIGHTDESK_DATABASE_URL"], closed_url.removeprefix("http://")
    with Server(tmp_path / "desk", env=env) as server:
        fill(server, tmp_path)
        assert doctor(env) == {}

    next((server.data_dir / "files").rglob("report.md")).unlink()
    (server.data_dir / "secret.key").unlink()
    sql(url, "UPDATE uptime SET until = until - interval '1 hour'")
    sql(url, "UPDATE jobs SET due_at = now() - interval '1 hour'")
    sql(url, "ALTER ROLE CURRENT_USER SET synchronous_commit = off")
    wrong = doctor(env | {"NIGHTDESK_REDIS_URL": f"redis://:hunter2@{closed}"})
    remedies = {
        "Redis": "Check NIGHTDESK_REDIS_URL",
        "Database": "Turn `synchronous_commit` on",
        "Files": "restore a backup",
        "Secrets": "restore secret.key",
        "API": "Start `nightdesk serve`",
        "Workers": "Start `nightdesk worker`",
    }
    assert {part: remedies[part] for part, text in wrong.items() if remedies[part] in text} == remedies

    unreachable = doctor(env | {"NIGHTDESK_DATABASE_URL": f"postgresql://me:hunter2@{closed}/desk"})
    assert "Check NIGHTDESK_DATABASE_URL" in unreachable["Database"]
    assert "hunter2" not in str([wrong, unreachable])


@pytest.fixture(scope="module")
def operated(tmp_path_factory):
    with receiving() as monitor:
        env = {
            "NIGHTDESK_LOG_FORMAT": "json",
            "NIGHTDESK_LOG_LEVEL": "INFO",
            "NIGHTDESK_PING_URL": f"http://{monitor.address}/ping/a-secret",
            "NIGHTDESK_METRICS_TOKEN": METRICS_TOKEN,
        }
        with Server(tmp_path_factory.mktemp("operated"), "--workers", "2", env=env) as server:
            server.monitor = monitor
            yield server


def test_a_worker_pings_the_monitor_and_logs_are_json_with_request_ids_and_no_secret(operated):
    assert eventually(lambda: operated.monitor.requests, 100)[0].path == "/ping/a-secret"
    with urllib.request.urlopen(f"{operated.url}/readyz?token=a-secret") as response:
        request_id = response.headers["x-request-id"]
    [line] = [json.loads(line) for line in operated.output.splitlines() if request_id in line]
    assert (
        line.items() >= {"request_id": request_id, "level": "info", "route": "/readyz", "status": 200}.items()
    )
    assert "a-secret" not in operated.output


def test_a_second_process_serves_the_same_port_comes_back_when_killed_and_ends_with_the_first(operated):
    launcher = psutil.Process(operated.process.pid)

    def siblings():
        return [each for each in launcher.children() if is_alive(each) and "siblings" in str(each.cmdline())]

    [first] = eventually(siblings)
    first.kill()
    [second] = eventually(lambda: [each for each in siblings() if each != first])
    # It starts a thread once it has its orders, which a launcher that is frozen too soon would never send.
    eventually(lambda: second.num_threads() > 1)
    scrape = urllib.request.Request(f"{operated.url}/metrics")
    scrape.add_header("Authorization", f"Bearer {METRICS_TOKEN}")
    launcher.suspend()
    try:
        # This waits in the socket's queue for as long as the process takes to start.
        urllib.request.urlopen(f"{operated.url}/healthz", timeout=PATIENCE_SECONDS).close()
        assert operated.graphql("{ viewer { handle } }") == {"viewer": {"handle": "admin"}}
        assert b'process="2"' in urllib.request.urlopen(scrape).read()
    finally:
        launcher.resume()
    assert operated.stop() == 0
    assert not is_alive(second)


async def test_no_ping_goes_out_while_the_api_is_down_or_jobs_are_stuck(stores, tmp_path):
    url = empty_database(stores["database_url"])
    async with open_desk(**stores | {"database_url": url, "data_dir": tmp_path}) as desk:
        with receiving() as monitor:

            async def pings_after(statement):
                sql(url, statement)
                monitor.requests.clear()
                await ping_if_working(desk, f"http://{monitor.address}")
                return len(monitor.requests)

            assert await pings_after("INSERT INTO uptime (id, since, until) VALUES (1, now(), now())") == 1
            assert await pings_after("UPDATE uptime SET until = now() - interval '1 minute'") == 0
            async with desk.write() as uow:
                uow.enqueue("anything", "org_none")
                uow.job_ids.clear()
            assert await pings_after("UPDATE uptime SET until = now()") == 1
            assert await pings_after("UPDATE jobs SET due_at = now() - interval '3 minutes'") == 0
