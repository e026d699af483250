import asyncio

import pytest

from tests.support.caller import Caller

AGENT = "agent { handle name }"


async def test_a_new_agents_token_speaks_for_it_whatever_the_payload_says(cast, http):
    made = await cast.operator.do(
        "agentCreate", "token", workspaceId=cast.workspace_id, name="Market  Researcher"
    )
    report = await Caller(http, made).submit(AGENT, agent="Sentinel", workspace="elsewhere")
    assert report["agent"] == {"handle": "market-researcher", "name": "Market Researcher"}


async def test_a_key_creates_an_agent_on_first_sight_once(cast):
    names = ["Night Owl", "night-owl", "NIGHT OWL", "night owl"]
    reports = await asyncio.gather(*(cast.key.submit("agent { id }", agent=name) for name in names))
    assert len({report["agent"]["id"] for report in reports}) == 1


async def test_a_key_must_name_its_agent_and_keeps_to_its_workspace(cast):
    await cast.owner.do("workspaceCreate", name="Other")
    assert (await cast.key.refused("runStart"))[0] == "INVALID"
    assert await cast.key.refused("runStart", agent="A", workspace="other") == (
        "NOT_FOUND",
        "workspace `other` not found",
    )


async def test_an_operators_token_means_default_else_their_only_workspace(cast):
    async def lands_in(**named):
        return (await cast.owner.submit("workspace { slug }", agent="Cron", **named))["workspace"]["slug"]

    await cast.owner.do("workspaceCreate", name="Other")
    assert (await lands_in(), await lands_in(workspace="Other")) == ("default", "other")
    await cast.owner.do("workspaceDelete", id=cast.workspace_id)
    assert await lands_in() == "other"
    await cast.owner.do("workspaceCreate", name="Third")
    assert await cast.owner.refused("runStart", agent="Cron") == (
        "INVALID",
        "workspace is required: name one of other, third",
    )


@pytest.mark.parametrize(
    ("name", "code"), [("SENTINEL", "CONFLICT"), ("User", "INVALID"), ("../..", "INVALID"), (" ", "INVALID")]
)
async def test_a_name_that_is_taken_reserved_or_empty_is_refused(cast, name, code):
    assert (await cast.owner.refused("agentCreate", workspaceId=cast.workspace_id, name=name))[0] == code


async def test_agents_and_operators_share_their_handles(cast):
    assert (await cast.key.refused("runStart", agent=cast.operator.handle))[0] == "CONFLICT"
    await cast.key.start(agent=cast.member.handle)
    assert (await cast.owner.refused("operatorSet", workspaceId=cast.workspace_id, userId=cast.member.id))[
        0
    ] == "CONFLICT"


async def test_a_renamed_agent_keeps_its_history_and_answers_to_both_names(cast):
    await cast.agent.submit()
    await cast.owner.do("agentUpdate", agentId=cast.agent.id, name="Watchman")
    for name in ("sentinel", "WATCHMAN"):
        await cast.key.submit(agent=name)
    reports = await cast.workspace(f"reports {{ nodes {{ {AGENT} }} }}")
    assert reports["nodes"] == [{"agent": {"handle": "sentinel", "name": "Watchman"}}] * 3
    assert (await cast.owner.refused("agentUpdate", agentId=cast.colleague.id, name="Watchman"))[
        0
    ] == "CONFLICT"


async def test_a_retired_agent_keeps_its_history_and_records_nothing_until_restored(cast):
    await cast.agent.submit()
    await cast.owner.do("agentRetire", id=cast.agent.id)
    assert await cast.agent.error("{ workspaces { id } }") == ("UNAUTHENTICATED", "this token was revoked")
    assert await cast.key.refused("runStart", agent="Sentinel") == (
        "FORBIDDEN",
        "Sentinel is retired; an operator can restore it",
    )

    await cast.owner.do("agentRestore", id=cast.agent.id)
    await cast.key.submit(agent="Sentinel")
    assert await cast.workspace("reports { totalCount }") == {"totalCount": 2}


async def test_an_unknown_time_zone_is_refused(cast):
    for zone in ("Mars/Olympus", "../Paris", "Europe"):
        refusal = await cast.owner.refused("agentUpdate", agentId=cast.agent.id, timezone=zone)
        assert refusal == ("INVALID", "timezone must be a time zone such as Europe/Paris")


async def test_revoking_a_token_also_ends_the_runs_tokens_that_it_made(cast, http):
    made = await cast.owner.do(
        "tokenCreate", "token { id } secret", kind="WORKSPACE", name="Fleet", workspaceId=cast.workspace_id
    )
    key = Caller(http, made["secret"])
    _, run = await key.start(agent="Sentinel")
    await cast.owner.do("tokenRevoke", id=made["token"]["id"])

    for caller in (key, run):
        assert await caller.error("{ workspaces { id } }") == ("UNAUTHENTICATED", "this token was revoked")
    assert made["token"] not in await cast.workspace("keys { id }")


async def test_tokens_are_listed_only_to_those_who_manage_them(cast):
    async def counts(caller):
        seen = await cast.workspace(
            "keys { id } agents { tokens { id } } operators { user { tokens { id } } }", caller
        )
        agents = sum(len(agent["tokens"]) for agent in seen["agents"])
        return (
            len(seen["keys"]),
            agents,
            sum(len(operator["user"]["tokens"]) for operator in seen["operators"]),
        )

    assert [await counts(caller) for caller in (cast.owner, cast.operator, cast.member)] == [
        (2, 2, 1),
        (0, 2, 1),
        (0, 0, 0),
    ]
