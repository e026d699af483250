import asyncio

from tests.support.chat import say, tags_of

POSTED = "subscription { messagesPosted { seq authorName preview agent { name } } }"
UNREAD = "{ inbox { unread { workspace { slug } count } } }"


async def test_concurrent_messages_are_numbered_with_no_gaps_and_streamed_once_in_order(cast):
    async with cast.member.subscribe(POSTED) as stream:
        assert await stream.next() == []
        await asyncio.gather(*(say(cast, who, "x" * 400) for who in [cast.agent, cast.owner] * 10))
        streamed = []
        while len(streamed) < 20:
            streamed += await stream.next()
    assert [message.pop("seq") for message in streamed] == list(range(1, 21))
    assert {"authorName": "Sentinel", "preview": "x" * 300, "agent": {"name": "Sentinel"}} in streamed
    assert {"authorName": cast.owner.handle, "preview": "x" * 300, "agent": None} in streamed
    assert await cast.workspace("messages(first: 2) { nodes { seq } }") == {
        "nodes": [{"seq": 20}, {"seq": 19}]
    }
    assert await cast.workspace("messages(afterSeq: 18) { nodes { seq } }") == {
        "nodes": [{"seq": 19}, {"seq": 20}]
    }


async def test_tags_go_to_the_roster_as_it_stood_and_never_to_their_author(cast):
    await say(cast, cast.owner, "@USER look")
    await cast.agent.tool("post_message", content=f"@{cast.owner.handle.upper()} and @{cast.member.handle}")
    await say(cast, cast.operator, f"Note to @{cast.operator.handle}")
    await cast.owner.do("operatorSet", workspaceId=cast.workspace_id, userId=cast.member.id)
    assert [await tags_of(who) for who in (cast.owner, cast.operator, cast.member)] == [[2], [1], []]


async def test_a_cursor_moves_neither_back_nor_past_the_end(cast):
    for _ in range(3):
        await say(cast, cast.agent, "@user")
    for seq, left in [(2, [3]), (1, [3]), (99, [])]:
        await cast.owner.do("chatRead", workspaceId=cast.workspace_id, seq=seq)
        assert await tags_of(cast.owner) == left
    await say(cast, cast.agent, "@user")
    assert await tags_of(cast.owner) == [4]
    assert await tags_of(cast.operator) == [4, 3, 2, 1]


async def test_answering_does_not_read_a_tag(cast):
    await say(cast, cast.agent, "@user")
    await say(cast, cast.owner, "Hello")
    assert await tags_of(cast.owner) == [1]


async def test_clearing_takes_the_tags_and_unread_counts_and_numbers_go_on(cast):
    await say(cast, cast.agent, "@user")
    await say(cast, cast.agent, "More")
    assert await cast.member.query(UNREAD) == {"unread": [{"workspace": {"slug": "default"}, "count": 2}]}
    await cast.owner.do("chatClear", workspaceId=cast.workspace_id)
    assert (await tags_of(cast.operator), await cast.member.query(UNREAD)) == ([], {"unread": []})
    assert await say(cast, cast.agent, "@user") == {"seq": 3}
    assert await cast.workspace("messages { totalCount }") == {"totalCount": 1}


async def test_only_operators_post_in_their_own_name_and_agents_do_not_read_the_chat(cast):
    code, _ = await cast.member.refused("messagePost", workspaceId=cast.workspace_id, content="Hello")
    assert code == "FORBIDDEN"
    code, _ = await cast.agent.error('{ workspace(slug: "default") { messages { totalCount } } }')
    assert code == "FORBIDDEN"


async def test_a_retried_message_is_posted_once_and_without_its_credentials(cast):
    sent = [
        await say(cast, cast.agent, f"Use {cast.key.token}", "seq content", idempotencyKey="k") for _ in "12"
    ]
    assert sent == [{"seq": 1, "content": "Use [redacted:nightdesk_token]"}] * 2


async def test_the_stream_drops_a_workspace_that_goes_out_of_sight(cast):
    other = await cast.owner.do("workspaceCreate", "workspace { id }", name="Other")
    async with cast.member.subscribe(POSTED) as stream:
        await stream.next()
        await cast.owner.do("workspaceUpdate", workspaceId=cast.workspace_id, visibility="PRIVATE")
        await say(cast, cast.owner, "Private")
        await say(cast, cast.owner, "Open", workspaceId=other["id"])
        assert [message["preview"] for message in await stream.next()] == ["Open"]


async def test_a_page_of_messages_costs_no_query_a_row(cast, statements):
    page = "messages { nodes { tagsViewer agent { name } user { name } receipts { agent { name } } } }"
    costs = []
    for _ in range(2):
        for who in [cast.agent, cast.operator] * 3:
            await say(cast, who, "@user @scout")
        await cast.colleague.do("checkIn")
        await cast.workspace(page)
        statements.clear()
        await cast.workspace(page)
        costs.append(len(statements))
    assert costs[0] == costs[1]
