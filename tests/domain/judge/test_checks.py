import asyncio
from dataclasses import replace

import pytest
from sqlalchemy import text

from nightdesk.definitions import Kind
from nightdesk.domain.verdicts.rubrics import RUBRICS
from tests.support.caller import until
from tests.support.definitions import agent, rule, skill
from tests.support.judge import agents
from tests.support.provider import KEY, NAMES, Failure, verdict

PROGRESS = (
    "subscription($id: ID!) { healthProgress(workspaceId: $id) { status judged costUsd inHand { name } } }"
)


async def test_without_a_model_a_check_says_where_to_add_one(judge, cast):
    code, message = await cast.owner.refused("healthCheckStart", workspaceId=cast.workspace_id)
    assert (code, "Model keys" in message) == ("INVALID", True)


async def test_an_estimate_calls_nothing_and_an_unknown_price_is_not_zero(judge, provider, cast):
    model_id = await judge.prepare(agents(2) | skill("s"))
    estimate = await cast.workspace("healthCheckEstimate(kind: AGENT) { itemCount costUsd }")
    assert (estimate["itemCount"], provider.calls) == (2, [])
    assert 0.002 < estimate["costUsd"] < 0.008
    await cast.owner.do("modelUpdate", modelId=model_id, clearPrices=True)
    assert await cast.workspace("healthCheckEstimate { costUsd }") == {"costUsd": None}
    assert (await judge.check())["costUsd"] is None


async def test_a_check_takes_a_kind_or_chosen_items_and_force_takes_the_unchanged(judge, provider, cast):
    await judge.prepare(agents(2) | skill("s"))
    chosen = [(await judge.items())["agent-000"]["id"]]
    scopes = (
        {"kind": "SKILL"},
        {"itemIds": chosen},
        {},
        {},
        {"itemIds": []},
        {"itemIds": chosen, "force": True},
    )
    assert [(await judge.check(**scope))["judged"] for scope in scopes] == [1, 1, 1, 0, 0, 1]
    assert len(provider.calls) == 4
    assert await cast.workspace("modelSpending { purpose calls costUsd }") == [
        {"purpose": "JUDGE", "calls": 4, "costUsd": pytest.approx(0.008)}
    ]
    refusal = await cast.owner.refused("healthCheckStart", workspaceId=cast.workspace_id, itemIds=["nothing"])
    assert refusal[0] == "NOT_FOUND"


async def test_another_file_rubric_or_model_makes_an_item_due_and_another_key_does_not(
    judge, cast, monkeypatch
):
    model_id = await judge.prepare(agents(2) | skill("s"))
    await judge.check()
    await cast.owner.do("modelUpdate", modelId=model_id, apiKey=KEY, inputUsdPerMillion=9)
    assert await judge.due() == 0
    await judge.sync(agents(2) | skill("s", "Follow other steps."))
    assert await judge.due() == 1
    await judge.check()
    with monkeypatch.context() as patch:
        patch.setitem(RUBRICS, Kind.AGENT, replace(RUBRICS[Kind.AGENT], version=2))
        assert await judge.due() == 2
    await judge.settle(modelId=await judge.add_model(name="another"))
    assert await judge.due() == 3
    await judge.settle(modelId="")
    assert await judge.due() == 0


async def test_starting_to_fail_is_material_and_one_more_ordinary_run_is_not(judge, provider):
    provider.script = lambda call: verdict(call, 5)
    await judge.prepare(agent("sentinel"))
    await judge.check()
    await judge.run()
    assert await judge.due() == 0
    await judge.run(times=6)
    await judge.check()
    await judge.run()
    assert (await judge.due(), await judge.items("grade")) == (0, {"sentinel": {"grade": "A"}})
    await judge.run("FAILED", 2)
    assert (await judge.check())["judged"] == 1
    assert await judge.items("grade") == {"sentinel": {"grade": "B"}}


async def test_an_issue_that_the_agent_files_is_material_and_one_stray_failure_is_not(judge, cast):
    await judge.prepare(agent("sentinel"))
    await judge.run(times=6)
    await judge.check()
    await judge.run("FAILED")
    await until(lambda: has_an_issue(cast))
    assert await judge.due() == 0
    await cast.agent.file()
    assert await judge.due() == 1


async def has_an_issue(cast):
    return (await cast.owner.query("{ inbox { issueCount } }"))["issueCount"]


async def test_a_new_rule_has_the_others_judged_again_only_where_it_nearly_copies_them(judge):
    other = {".agents/rules/other.md": "---\nwhen: always\n---\nNever push to main without a review.\n"}
    await judge.prepare(rule("brief"))
    await judge.check()
    await judge.sync(rule("brief") | other)
    assert await judge.due() == 1
    await judge.sync(rule("brief") | rule("copy"))
    assert await judge.due() == 2


async def test_eight_are_judged_at_a_time_with_live_progress_and_no_connection_held(
    judge, provider, gate, cast, desk
):
    await judge.prepare(agents(12))
    async with cast.member.subscribe(PROGRESS, id=cast.workspace_id) as stream:
        assert await stream.next() is None
        await judge.start()
        busy = await stream.until(lambda check: check["judged"] == 1 and len(check["inHand"]) == 8)
        assert (busy["status"], busy["costUsd"]) == ("RUNNING", 0.002)
        assert sum(item["judging"] for item in (await judge.items("judging")).values()) == 8
        pools = desk.database.engine.pool, desk.database.reading.pool
        await until(lambda: provider.at_once == 8 and not any(pool.checkedout() for pool in pools))
        gate.set()
        done = await stream.until(lambda check: check["status"] != "RUNNING")
    assert done == {"status": "DONE", "judged": 12, "costUsd": pytest.approx(0.024), "inHand": []}
    assert provider.most_at_once == 8


async def test_of_two_starts_at_once_one_is_a_conflict(judge, gate, cast):
    await judge.prepare(agents(3))
    starts = (cast.owner.attempt("healthCheckStart", workspaceId=cast.workspace_id) for _ in range(2))
    errors = [error["code"] for payload in await asyncio.gather(*starts) for error in payload["userErrors"]]
    assert errors == ["CONFLICT"]
    gate.set()
    assert (await judge.ended())["judged"] == 3


async def test_a_stop_begins_no_more_calls_and_keeps_what_was_paid_for(judge, provider, gate, cast, desk):
    await judge.prepare(agents(9), parallelCalls=2)
    check_id = await judge.start()
    await until(lambda: len(provider.calls) == 3)
    stopped = await cast.operator.do("healthCheckStop", "check { status ending }", id=check_id)
    assert stopped == {"status": "STOPPED", "ending": "BY_HAND"}
    gate.set()
    await until(lambda: job_is_gone(desk, check_id))
    assert ((await judge.latest())["judged"], len(provider.calls), await judge.due()) == (3, 3, 6)


async def test_a_stop_ends_the_wait_for_a_rate_limit(judge, provider, cast, desk):
    provider.script = lambda _: Failure(429, retry_after=500)
    await judge.prepare(agents(1))
    check_id = await judge.start()
    await until(lambda: provider.calls)
    await cast.owner.do("healthCheckStop", id=check_id)
    await until(lambda: job_is_gone(desk, check_id))
    assert len(provider.calls) == 1


async def job_is_gone(desk, check_id):
    async with desk.read() as uow:
        return not await uow.db.scalar(
            text("SELECT 1 FROM jobs WHERE arguments->>'id' = :id"), {"id": check_id}
        )


@pytest.mark.parametrize("kind", NAMES)
async def test_a_wrong_key_fails_the_check_once(judge, provider, kind, caplog, monkeypatch):
    monkeypatch.setattr("nightdesk.domain.model_keys.pacing.HEAD_START_SECONDS", 30)
    caplog.set_level("INFO")
    await judge.prepare(agents(5), kind, apiKey="not-the-right-one")
    check = await judge.check()
    assert (check["status"], check["failed"], len(provider.calls)) == ("FAILED", 0, 1)
    assert check["message"].startswith("The provider rejected the API key")
    assert "not-the-right-one" not in check["message"] + caplog.text


async def test_a_rate_limit_delays_items_and_fails_none(judge, provider):
    provider.script = lambda call: Failure(429, retry_after=1) if call is provider.calls[0] else verdict(call)
    await judge.prepare(agents(3))
    assert (await judge.check())["judged"] == 3
    assert provider.calls[1].at - provider.calls[0].at >= 1


async def test_a_provider_that_rejects_everything_is_given_up_on(judge, provider):
    provider.script = lambda _: Failure(400, "No response_format here")
    await judge.prepare(agents(15), parallelCalls=1)
    check = await judge.check()
    assert (check["status"], len(provider.calls)) == ("FAILED", 10)
    assert "No response_format here" in check["message"]


async def test_removing_the_model_ends_its_check(judge, provider, gate, cast):
    model_id = await judge.prepare(agents(5), parallelCalls=1)
    await judge.start()
    await until(lambda: len(provider.calls) == 2)
    await cast.owner.do("modelRemove", id=model_id)
    gate.set()
    assert ((await judge.ended())["ending"], len(provider.calls)) == ("NO_MODEL", 2)


async def test_removing_the_folder_leaves_its_check_nothing_to_do(judge, provider, gate, cast):
    await judge.prepare(agents(5), parallelCalls=1)
    await judge.start()
    await until(lambda: len(provider.calls) == 2)
    await cast.owner.do("folderRemove", **(await cast.workspace("folders { id }"))[0])
    gate.set()
    check = await judge.ended()
    assert (check["status"], check["total"], check["costUsd"]) == ("DONE", 1, 0.004)


async def test_a_check_waits_its_turn_where_the_worker_has_its_fill_of_them(
    judge, provider, desk, monkeypatch
):
    await judge.prepare(agents(1))
    with monkeypatch.context() as patch:
        patch.setattr("nightdesk.domain.model_keys.pacing.MAX_LONG_JOBS", 0)
        await judge.start()
        await asyncio.sleep(0.5)
        assert provider.calls == []
    assert (await judge.ended())["judged"] == 1
