import asyncio
import json

from sqlalchemy import text

from nightdesk.domain.access import live
from nightdesk.domain.issues.models import Issue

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


async def test_operators_share_one_read_and_one_writing_of_the_issues(cast, statements, monkeypatch):
    listed = "subscription { inbox { issues { agent { name } } } }"
    reporter, written = Issue.reporter.fget, []
    monkeypatch.setattr(Issue, "reporter", property(lambda issue: written.append(issue) or reporter(issue)))
    async with cast.owner.subscribe(listed) as first, cast.operator.subscribe(listed) as second:
        await asyncio.gather(first.next(), second.next())
        await asyncio.sleep(0.1)  # Past the time in which hints are gathered.
        statements.clear()
        await cast.agent.file()
        both = await asyncio.gather(first.next(), second.next())
    assert both == [{"issues": [{"agent": {"name": "Sentinel"}}]}] * 2
    assert sum("ORDER BY issues.opened_at" in statement for statement in statements) == 1
    assert not any("read_cursors" in statement for statement in statements)
    assert len(written) == 1


async def test_shared_issues_are_written_as_each_subscriber_asked(cast):
    listed = "subscription($long: Boolean!) { inbox { issues { summary detail @include(if: $long) } } }"
    await cast.agent.file(summary="Full", detail="No space.")
    async with (
        cast.owner.subscribe(listed, long=True) as long,
        cast.operator.subscribe(listed, long=False) as short,
    ):
        await asyncio.gather(long.next(), short.next())
        await cast.agent.file(summary="Full", detail="Still none.")
        assert await long.next() == {"issues": [{"summary": "Full", "detail": "Still none."}]}
        assert await short.next() == {"issues": [{"summary": "Full"}]}


async def test_what_shared_issues_lead_to_is_each_subscribers_own(cast):
    listed = "subscription { inbox { issues { workspace { viewerRole } } } }"
    async with cast.owner.subscribe(listed) as first, cast.operator.subscribe(listed) as second:
        await asyncio.gather(first.next(), second.next())
        await cast.agent.file()
        assert await first.next() == {"issues": [{"workspace": {"viewerRole": "ADMIN"}}]}
        assert await second.next() == {"issues": [{"workspace": {"viewerRole": "OPERATOR"}}]}


async def test_an_operator_who_is_removed_while_in_line_gets_nothing_newer(cast, desk, monkeypatch):
    await cast.agent.file(summary="Before")
    listed = "subscription { inbox { issues { summary } } }"
    async with cast.operator.subscribe(listed) as removed:
        await removed.next()
        in_line, turn = asyncio.Event(), asyncio.Event()

        async def wait_in_line():
            monkeypatch.undo()
            in_line.set()
            await turn.wait()

        monkeypatch.setattr(desk.changes, "take_turn", wait_in_line)
        desk.changes.announce([f"{cast.organisation_id}:issues"])
        await in_line.wait()
        await cast.owner.do("operatorRemove", workspaceId=cast.workspace_id, userId=cast.operator.id)
        await cast.agent.file(summary="After")
        async with cast.owner.subscribe(listed) as staying:
            assert len((await staying.next())["issues"]) == 2
        turn.set()
        assert await removed.next() == {"issues": []}


async def test_a_subscription_also_streams_as_server_sent_events(cast, http):
    headers = cast.owner.headers | {"accept": "text/event-stream"}
    async with http.stream("POST", "/graphql", json={"query": BADGE}, headers=headers) as response:
        events = (json.loads(line[5:]) async for line in response.aiter_lines() if line.startswith("data: "))
        assert await anext(events) == {"data": {"inbox": {"issueCount": 0}}}
        await cast.agent.file()
        assert await anext(events) == {"data": {"inbox": {"issueCount": 1}}}
