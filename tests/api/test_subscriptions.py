import asyncio
import json

from sqlalchemy import text

from nightdesk.domain.access import live

BADGE = "subscription { inbox { issueCount } }"
CHANGES = "subscription($id: ID) { changes(workspaceId: $id) }"


async def test_the_inbox_is_sent_at_once_and_then_as_it_changes(cast):
    async with cast.operator.browser.subscribe(
        "subscription { inbox { issues { id agent { name } } } }"
    ) as stream:
        assert await stream.next() == {"issues": []}
        issue = await cast.agent.file()
        assert await stream.next() == {"issues": [issue | {"agent": {"name": "Sentinel"}}]}
        await cast.owner.do("agentUpdate", agentId=cast.agent.id, name="Watchman")
        assert await stream.next() == {"issues": [issue | {"agent": {"name": "Watchman"}}]}
        await cast.member.do("issueResolve", issueId=issue["id"])
        assert await stream.next() == {"issues": []}


async def test_a_change_that_is_not_theirs_sends_a_subscriber_nothing(cast):
    async with cast.member.subscribe(BADGE) as stream:
        assert await stream.next() == {"issueCount": 0}
        await cast.agent.file()
        await cast.owner.do("operatorSet", workspaceId=cast.workspace_id, userId=cast.member.id)
        assert await stream.next() == {"issueCount": 1}


async def test_lists_are_told_which_subjects_changed(cast):
    async with cast.member.subscribe(CHANGES, id=cast.workspace_id) as stream:
        assert {"ACCESS", "AGENTS", "RUNS", "REPORTS", "ISSUES"} <= set(await stream.next())
        await cast.agent.submit()
        changed = await stream.next()
    assert {"RUNS", "REPORTS"} <= set(changed) and "ISSUES" not in changed


async def test_a_stream_ends_when_its_workspace_becomes_private(cast):
    async with cast.member.subscribe(CHANGES, id=cast.workspace_id) as stream:
        await stream.next()
        await cast.owner.do("workspaceUpdate", workspaceId=cast.workspace_id, visibility="PRIVATE")
        assert await stream.ending() == "NOT_FOUND"


async def test_signing_out_ends_a_stream_and_the_socket_answers_no_more(cast):
    async with cast.owner.browser.subscribe(BADGE) as stream:
        await stream.next()
        await cast.owner.browser.do("sessionEnd")
        assert await stream.ending() == "UNAUTHENTICATED"
        assert (await stream.message())["type"] == "complete"
        await stream.socket.send(
            json.dumps({"type": "subscribe", "id": "2", "payload": {"query": "{ workspaces { id } }"}})
        )
        assert await stream.ending() == "UNAUTHENTICATED"


async def test_a_change_whose_hint_was_lost_arrives_by_the_slow_timer(cast, desk, monkeypatch):
    monkeypatch.setattr(live, "SLOW_TIMER_SECONDS", 0.1)
    issue = await cast.agent.file()
    async with cast.owner.subscribe(BADGE) as stream:
        assert await stream.next() == {"issueCount": 1}
        async with desk.write() as uow:
            await uow.db.execute(text("DELETE FROM issues WHERE id = :id"), issue)
        assert await stream.next() == {"issueCount": 0}


async def test_a_stream_that_is_never_quiet_still_ends_with_its_session(cast, desk, monkeypatch):
    monkeypatch.setattr(live, "SLOW_TIMER_SECONDS", 0.5)

    async def keep_busy():
        while True:
            desk.changes.announce([f"{cast.organisation_id}:issues"])
            await asyncio.sleep(0.01)

    async with cast.owner.browser.subscribe(BADGE) as stream, asyncio.TaskGroup() as tasks:
        busy = tasks.create_task(keep_busy())
        await stream.next()
        async with desk.write() as uow:
            expire = text("UPDATE sessions SET expires_at = created_at WHERE user_id = :id")
            await uow.db.execute(expire, {"id": cast.owner.id})
        assert await stream.ending() == "UNAUTHENTICATED"
        busy.cancel()


async def test_one_users_tabs_share_a_read(cast, statements):
    async with cast.owner.subscribe(BADGE) as first, cast.owner.subscribe(BADGE) as second:
        await asyncio.gather(first.next(), second.next())
        await asyncio.sleep(0.1)  # Past the time in which hints are gathered.
        issue = await cast.agent.file()
        await asyncio.gather(first.next(), second.next())
        await asyncio.sleep(0.1)
        statements.clear()
        await cast.owner.do("issueResolve", issueId=issue["id"])
        assert await asyncio.gather(first.next(), second.next()) == [{"issueCount": 0}] * 2
    assert sum("read_cursors" in statement for statement in statements) == 1


async def test_a_subscription_also_streams_as_server_sent_events(cast, http):
    headers = cast.owner.headers | {"accept": "text/event-stream"}
    async with http.stream("POST", "/graphql", json={"query": BADGE}, headers=headers) as response:
        events = (json.loads(line[5:]) async for line in response.aiter_lines() if line.startswith("data: "))
        assert await anext(events) == {"data": {"inbox": {"issueCount": 0}}}
        await cast.agent.file()
        assert await anext(events) == {"data": {"inbox": {"issueCount": 1}}}
