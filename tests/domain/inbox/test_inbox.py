from contextlib import AsyncExitStack
from random import Random

import pytest

from tests.support.chat import say, tags_of

WHOLE = """inbox { issueCount mentionCount unread { workspaceId count mentionCount }
  ... on Inbox { issues { id occurrenceCount severity isRegression } } mentions { id seq } }"""
BADGE = "inbox { issueCount mentionCount }"


async def test_issues_go_to_the_operators_and_leave_for_everyone_when_anyone_resolves(cast):
    first, second = await cast.agent.file(), await cast.agent.file(summary="Another")
    await cast.agent.file()
    listed = "{ inbox { issues { id } } }"
    assert await cast.operator.query(listed) == {"issues": [second, first]}
    assert await cast.member.query(listed) == await cast.outsider.query(listed) == {"issues": []}

    await cast.member.do("issueResolve", issueId=first["id"])
    assert await cast.owner.query(listed) == {"issues": [second]}
    await cast.agent.file()
    assert await cast.owner.query(listed) == {"issues": [first, second]}


async def test_the_lists_stop_at_their_limits_and_the_counts_do_not(cast):
    for name in "abc":
        await cast.owner.do("workspaceCreate", name=name)
        for number in range(68):
            newest = await cast.owner.file(agent="Bot", workspace=name, toolName=f"tool{number}")
    for _ in range(102):
        await say(cast, cast.agent, "@user")
    inbox = await cast.owner.query(f"{{ {WHOLE} }}")
    assert (inbox["issueCount"], len(inbox["issues"]), inbox["issues"][0]["id"]) == (204, 200, newest["id"])
    assert (inbox["mentionCount"], [tag["seq"] for tag in inbox["mentions"]]) == (
        102,
        list(range(102, 2, -1)),
    )


async def test_marking_tags_read_keeps_one_that_came_during_the_click_and_chats_with_no_tag(cast):
    other = await cast.owner.do("workspaceCreate", "workspace { id }", name="Other")
    await say(cast, cast.owner, "No tag", workspaceId=other["id"], agent="Bot")
    for content in ("@user", "@user", "No tag"):
        await say(cast, cast.agent, content)
    await cast.owner.do("inboxMarkTagsRead", shown=[{"workspaceId": cast.workspace_id, "seq": 1}])
    assert await tags_of(cast.owner) == [2]
    marked = await cast.owner.query(
        "mutation { inboxMarkTagsRead { inbox { unread { workspaceId count } } } }"
    )
    assert marked == {"inbox": {"unread": [{"workspaceId": other["id"], "count": 1}]}}


async def test_the_badge_takes_one_statement_after_the_callers(cast, statements):
    await cast.owner.query(f"{{ {BADGE} }}")
    statements.clear()
    await cast.owner.query(f"{{ {BADGE} }}")
    assert len(statements) == 2


async def test_losing_access_ends_the_stream(cast):
    async with cast.operator.subscribe(f"subscription {{ {BADGE} }}") as stream:
        await stream.next()
        await cast.owner.do("memberRemove", userId=cast.operator.id)
        assert await stream.ending() == "UNAUTHENTICATED"


@pytest.mark.parametrize("seed", range(3))
async def test_after_any_sequence_each_subscribers_last_event_equals_a_fresh_query(cast, seed, monkeypatch):
    # The slow timer would otherwise make up for a hint that was never sent.
    monkeypatch.setattr("nightdesk.domain.access.live.SLOW_TIMER_SECONDS", 3600)
    dice, people = Random(seed), [cast.owner, cast.operator, cast.member]
    other = await cast.owner.do("workspaceCreate", "workspace { id }", name="Other")
    slugs = {cast.workspace_id: "default", other["id"]: "other"}
    issue_ids = [(await cast.agent.file())["id"]]

    async def act():
        who, whom, where = dice.choice(people), dice.choice(people[1:]), dice.choice(list(slugs))
        here = {"workspaceId": where}
        issue = {
            "agent": "Bot",
            "workspace": slugs[where],
            "summary": dice.choice("abcd"),
            "detail": "Detail",
        }
        filing = (
            cast.owner,
            "issueReport",
            issue | {"kind": "API", "severity": dice.choice(["LOW", "HIGH"])},
        )
        posting = (who, "messagePost", here | {"content": dice.choice(["@user", f"@{whom.handle}", "Hello"])})
        caller, name, values = dice.choice(
            [
                *[filing, posting] * 3,
                (cast.owner, "messagePost", here | {"content": "@user", "agent": "Bot"}),
                (who, "chatRead", here | {"seq": dice.randrange(12)}),
                (who, "inboxMarkTagsRead", {}),
                (who, "issueResolve", {"issueId": dice.choice(issue_ids)}),
                (who, "issueReopen", {"id": dice.choice(issue_ids)}),
                (who, "issuesResolveAll", here),
                (cast.owner, "chatClear", here),
                (cast.owner, "operatorSet", here | {"userId": whom.id}),
                (cast.owner, "operatorRemove", here | {"userId": whom.id}),
                (cast.owner, "workspaceUpdate", here | {"visibility": dice.choice(["OPEN", "PRIVATE"])}),
            ]
        )
        reply = await caller.attempt(name, "issue { id }" if name == "issueReport" else "", **values)
        issue_ids.extend([reply["issue"]["id"]] if "issue" in reply else [])

    async with AsyncExitStack() as stack:
        watchers = [
            (who, view, await stack.enter_async_context(who.subscribe(f"subscription {{ {view} }}")), [])
            for who in people
            for view in (WHOLE, BADGE)
        ]
        for _ in range(12):
            for _ in range(dice.randint(1, 10)):
                await act()
            for who, view, stream, events in watchers:
                fresh = await who.query(f"{{ {view} }}")
                events += await stream.drain()
                while events[-1:] != [fresh]:
                    events += [await stream.next(), *await stream.drain()]
