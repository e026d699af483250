import asyncio

import pytest
from google.rpc.status_pb2 import Status

from nightdesk.api import throttle
from nightdesk.api.throttle import Rate, Throttle
from nightdesk.client import Client, Unavailable
from tests.support.api import serving
from tests.support.caller import Caller
from tests.support.commands import nightdesk

WORKSPACE = '{ workspace(slug: "default") { slug } }'
REPORT = {"title": "Loop", "content": "Again.", "type": "standup", "status": "ok"}


def statuses_of(caplog):
    return [record.fields["status"] for record in caplog.records if record.name == "nightdesk.requests"]


async def test_a_looping_agent_gets_429_at_every_door_and_nobody_else_does(desk, cast, statements):
    async with serving(desk, rate=Rate(burst=3, per_second=0.01)) as http:
        looping = Caller(http, cast.agent.token)
        for _ in range(3):
            await looping.query(WORKSPACE)
        statements.clear()
        for method, path in [
            ("POST", "/graphql"),
            ("POST", "/mcp"),
            ("PUT", "/files/a"),
            ("POST", "/v1/traces"),
        ]:
            response = await http.request(method, path, content=b"{}", headers=looping.headers)
            assert (response.status_code, 1 <= int(response.headers["retry-after"]) <= 100) == (429, True)
            assert b"one token may make 3 calls" in response.content
        assert Status.FromString(response.content).message.startswith("one token")
        assert statements == []

        async with Caller(http).socket({"authorization": f"Bearer {looping.token}"}) as socket:
            await socket.send('{"type": "subscribe", "id": "1", "payload": {"query": "{ __typename }"}}')
            assert "retryAfter" in await socket.recv()
        for other in (cast.colleague, *[cast.owner.browser] * 5):
            assert await Caller(http, headers=other.headers).query(WORKSPACE) == {"slug": "default"}


async def test_slow_calls_do_not_keep_their_tokens_other_calls_waiting_for_good():
    limit = Throttle(Rate(), lambda: 0)
    limit.note_person()
    async with asyncio.timeout(30), limit.turn("a"), limit.turn("a"), limit.turn("a"):
        assert limit.spend("a").at_work <= throttle.AT_WORK_AMONG_OTHERS


async def test_the_client_waits_as_long_as_it_is_told_and_calls_no_sooner(desk, cast, caplog):
    caplog.set_level("INFO", "nightdesk.requests")
    async with serving(desk, rate=Rate(burst=1, per_second=0.5)) as http:
        client = Client(str(http.base_url), cast.agent.token, retries=0)
        await asyncio.to_thread(lambda: [client.submit_report(**REPORT) for _ in range(2)])
    assert statuses_of(caplog) in ([200, 429, 200], [200, 200])


async def test_a_wait_longer_than_the_timeout_is_an_error_and_the_wrapper_spools(
    desk, cast, caplog, tmp_path
):
    caplog.set_level("INFO", "nightdesk.requests")
    async with serving(desk, rate=Rate(burst=1, per_second=0.001)) as http:
        url, token = str(http.base_url), cast.agent.token
        await Caller(http, token).query(WORKSPACE)
        with pytest.raises(Unavailable, match="no more calls"):
            await asyncio.to_thread(Client(url, token).submit_report, **REPORT)
        env = {"NIGHTDESK_URL": url, "NIGHTDESK_TOKEN": token, "NIGHTDESK_DATA_DIR": tmp_path}
        assert (await asyncio.to_thread(nightdesk, "run", "sleep", "1.5", env=env)).returncode == 0
    assert statuses_of(caplog) == [200, 429, 429]
    assert len(list(tmp_path.glob("spool/*.json"))) == 1
