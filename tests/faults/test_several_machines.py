"""Two APIs behind nginx and two workers, on one PostgreSQL, one Valkey and one S3 server."""

import ssl
from datetime import timedelta

import httpx2
import pytest

from tests.faults.faults import KILLS, cut_transactions, flush_valkey
from tests.faults.rigs import several_machines
from tests.faults.trial import trial
from tests.support.caller import Caller, until
from tests.support.databases import sql


@pytest.fixture(scope="module")
async def rig(tmp_path_factory):
    async with several_machines(tmp_path_factory.mktemp("machines")) as rig:
        yield rig


def test_four_starts_at_once_make_one_organisation_with_one_admin(rig):
    assert sql(rig.database_url, "SELECT handle FROM members JOIN users ON users.id = user_id") == [
        ("admin",)
    ]


async def test_https_at_the_proxy_gives_a_secure_cookie(rig):
    trust = ssl.create_default_context(cafile=rig.folder / "nginx" / "desk.crt")
    async with httpx2.AsyncClient(base_url=rig.secure_url, verify=trust, trust_env=False) as http:
        assert "; Secure" in (await http.get(rig.sign_in_path)).headers["set-cookie"]
        browser = Caller(http, headers={"origin": rig.secure_url})
        assert await browser.query("{ viewer { handle } }") == {"handle": "admin"}


async def test_no_acknowledged_write_is_lost_when_any_part_is_killed(rig):
    await trial(rig, [*KILLS, flush_valkey, cut_transactions], seed=2)


async def test_a_write_on_one_api_reaches_a_subscriber_on_the_other_with_its_file(rig):
    async with (
        httpx2.AsyncClient(base_url=rig.apis[0].url) as first,
        httpx2.AsyncClient(base_url=rig.apis[1].url) as second,
    ):
        writer, reader = Caller(first, rig.token), Caller(second, rig.token)
        workspace_id = (await reader.query('{ workspace(slug: "default") { id } }'))["id"]
        async with reader.subscribe(f'subscription {{ changes(workspaceId: "{workspace_id}") }}') as stream:
            await stream.next()
            report = await writer.submit(agent="Sentinel", content="Seen from afar.")
            # The slow timer would name every subject, so this one came through Redis.
            await stream.until(lambda subjects: "REPORTS" in subjects and "MODELS" not in subjects)
        read = await reader.query(f'{{ report(id: "{report["id"]}") {{ content }} }}')
    assert read == {"content": "Seen from afar."}


async def test_two_workers_count_each_missed_time_of_a_schedule_once(rig):
    async with httpx2.AsyncClient(base_url=rig.url) as http:
        admin = Caller(http, rig.token)
        workspace_id = (await admin.query('{ workspace(slug: "default") { id } }'))["id"]
        agent = await admin.do("agentCreate", "agent { id }", workspaceId=workspace_id, name="Absent")
        await admin.do("routineSet", agentId=agent["id"], schedule="every 1 second", graceSeconds=0)
    misses = (
        "SELECT missed_count, finished_at - started_at FROM runs WHERE agent_id = $1 AND missed_count > 4"
    )
    [(count, span)] = await until(lambda: sql(rig.database_url, misses, agent["id"]))
    assert span == timedelta(seconds=count - 1)
    assert sql(rig.database_url, "SELECT count(*) FROM runs WHERE agent_id = $1", agent["id"]) == [(1,)]
