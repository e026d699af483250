import asyncio
from datetime import UTC, datetime, timedelta
from random import Random

import pytest
from sqlalchemy import delete, func, select, update

from nightdesk.domain.agents.models import Agent
from nightdesk.domain.health.models import RunTally
from nightdesk.domain.health.tallies import merge_tallies
from nightdesk.domain.runs.lifecycle import add_run
from nightdesk.domain.runs.models import FAILURES, Run, RunStatus
from tests.support.caller import until
from tests.support.definitions import agent, worker, workflow


async def run(caller, status="SUCCEEDED", *, days_ago=0, seconds=1, finish=None, **start):
    began = datetime.now(UTC) - timedelta(days=days_ago, seconds=seconds)
    run_id, _ = await caller.start(startedAt=began.isoformat(), **start)
    ended = (began + timedelta(seconds=seconds)).isoformat()
    await caller.do("runFinish", runId=run_id, status=status, finishedAt=ended, **finish or {})
    return run_id


async def test_an_agents_definition_meets_its_runs_grades_and_issues_by_name(folders, cast):
    await folders.sync(agent("sentinel") | agent("idle"))
    await run(cast.agent, seconds=10, finish={"costUsd": 0.1})
    await run(cast.agent, seconds=20, finish={"costUsd": 0.2})
    await run(cast.agent, "STOPPED", seconds=40, finish={"failedStep": "not a failure"})
    await run(cast.agent, "TIMED_OUT", seconds=90, finish={"failedStep": "fetch"})
    await run(cast.agent, "SKIPPED")
    await run(cast.agent, "FAILED", days_ago=31, finish={"costUsd": 5, "failedStep": "a long time ago"})

    runs = await folders.facts(
        "runs { count successRate costUsd costPerRunUsd medianDurationMs mostFailedStep }"
    )
    assert list(runs["sentinel"].values()) == [4, 0.5, 0.3, 0.15, 30_000, "fetch"]
    assert list(runs["idle"].values()) == [0, None, None, None, None, None]


async def test_grades_and_open_issues_are_facts(folders, cast):
    await folders.sync(agent("sentinel"))
    for grade in 2, 5:
        await cast.owner.do("reportGrade", reportId=(await cast.agent.submit())["id"], grade=grade)
    await cast.agent.file()

    reviews = await folders.facts("reviews { gradeCount averageGrade openIssueCount }")
    assert reviews["sentinel"] == {"gradeCount": 2, "averageGrade": 3.5, "openIssueCount": 1}


async def test_a_definition_is_linked_by_hand_and_stays_so_through_edits(folders, cast):
    await folders.sync(agent("watchman") | worker("nightly"))
    await run(cast.agent)
    for item in (await folders.items()).values():
        await cast.operator.do("healthItemLink", itemId=item["id"], agentId=cast.agent.id)
    await folders.sync(agent("watchman", "Edited") | worker("nightly"))
    assert await folders.facts("runs { count }") == {"nightly": {"count": 1}, "watchman": {"count": 1}}

    await cast.operator.do("healthItemLink", itemId=item["id"])
    assert (await folders.facts("runs { count }"))["watchman"] == {"count": 0}


async def test_a_workflow_gathers_every_spelling_of_its_name(folders, cast):
    await folders.sync(workflow("research-brief"))
    ids = [await run(cast.agent, seconds=4, workflow="Research Brief")]
    ids.append(await run(cast.colleague, seconds=2, workflow="research-brief"))
    await run(cast.agent, worker="undefined")

    facts = await folders.facts("runs { count medianDurationMs } runHistory { nodes { id } }")
    assert facts["research-brief"] == {
        "runs": {"count": 2, "medianDurationMs": 3000},
        "runHistory": {"nodes": [{"id": id} for id in reversed(ids)]},
    }
    runners = await folders.health("runners { name item { name } }")
    assert {runner["name"]: bool(runner["item"]) for runner in runners} == {
        "Sentinel": False,
        "Scout": False,
        "research-brief": True,
        "undefined": False,
    }


async def test_a_day_with_no_known_cost_has_none_and_not_zero(folders, cast):
    await run(cast.agent, days_ago=2, finish={"costUsd": 1.5})
    await run(cast.agent, "FAILED", days_ago=1)

    days = (await folders.health("runs { days { succeeded failed costUsd } }"))["days"]
    assert len(days) == 30
    assert await cast.workspace("runDays { succeeded failed costUsd }") == days
    refused = await cast.agent.error('{ workspace(slug: "default") { runDays { count } } }')
    assert refused[0] == "FORBIDDEN"
    assert [tuple(day.values()) for day in days if day["succeeded"] or day["failed"]] == [
        (1, 0, 1.5),
        (0, 1, None),
    ]


async def test_a_runner_is_failing_from_its_first_bad_day_until_it_recovers(folders, cast):
    for days_ago in range(3, 9):
        await run(cast.agent, days_ago=days_ago)
    await run(cast.agent, "FAILED", days_ago=2, finish={"failedStep": "fetch"})
    assert await folders.health("attention { reason name count detail }") == [
        {"reason": "FAILING_RUNS", "name": "Sentinel", "count": 1, "detail": "fetch"}
    ]

    await run(cast.agent)
    assert await folders.health("attention { reason }") == []


async def test_a_busy_agent_that_falls_silent_is_failing(folders, cast, desk):
    async with desk.write() as uow:
        sentinel = await uow.db.get(Agent, cast.agent.id)
        for status in [RunStatus.SUCCEEDED] * 20 + [RunStatus.MISSED]:
            await add_run(uow, sentinel, status, uow.now - timedelta(days=3))

    assert await folders.health("attention { reason }") == [{"reason": "FAILING_RUNS"}]


async def test_a_failed_run_that_names_no_step_failed_at_its_last_failed_one(folders, cast):
    steps = [{"kind": "TOOL", "name": name, "failed": name != "tidy"} for name in ("search", "fetch", "tidy")]
    await run(cast.agent, "FAILED", finish={"steps": steps})

    assert await folders.health("runs { mostFailedStep }") == {"mostFailedStep": "fetch"}


async def test_the_same_failures_ask_for_attention_once(folders, cast):
    await folders.sync(workflow("brief"))
    await run(cast.agent, "FAILED", workflow="brief")
    assert await folders.health("attention { name }") == [{"name": "Sentinel"}]
    assert {"kind": "WORKFLOW", "needingAttention": 1} in await folders.health(
        "inventory { kind needingAttention }"
    )

    await run(cast.colleague, workflow="brief")
    assert await folders.health("attention { name }") == [{"name": "brief"}, {"name": "Sentinel"}]


@pytest.mark.parametrize("seed", range(3))
async def test_the_sums_stay_exact_while_runs_change_late_and_are_merged(folders, cast, desk, seed):
    dice, now = Random(seed), datetime.now(UTC)

    def columns():
        return {
            # An old run that is still running would be timed out by the worker, behind this test's back.
            "status": dice.choice([status for status in RunStatus if status is not RunStatus.RUNNING]),
            "started_at": now - timedelta(days=dice.choice([0, 1, 28, 31, 90])),
            "cost_usd": dice.choice([None, 0.0, dice.random()]),
            "workflow": dice.choice([None, "a", "b"]),
        }

    async def churn():
        ids = []
        for _ in range(25):
            async with desk.write() as uow:
                some = Run.id.in_(dice.sample(ids, min(len(ids), 2)))
                match dice.choice(["add", "add", "add", "change", "change", "delete", "merge"]):
                    case "add":
                        ids.append(
                            (await add_run(uow, await uow.db.get(Agent, cast.agent.id), **columns())).id
                        )
                    case "change":
                        await uow.db.execute(update(Run).where(some).values(columns()))
                    case "delete" if dice.random() < 0.5:
                        await uow.db.execute(delete(Run).where(some))
                    case "merge":
                        await merge_tallies(uow)

    await asyncio.gather(*(churn() for _ in range(4)))

    async with desk.read() as uow:
        runs = (await uow.db.scalars(select(Run).filter_by(workspace_id=cast.workspace_id))).all()
    runs = [r for r in runs if r.status is not RunStatus.SKIPPED and r.started_at > now - timedelta(days=30)]
    costs = [r.cost_usd for r in runs if r.cost_usd is not None]
    expected = [len(runs), sum(r.status in FAILURES for r in runs), len(costs), pytest.approx(sum(costs))]
    assert list((await folders.health("runs { count failed priced costUsd }")).values()) == expected


async def test_merging_leaves_a_row_a_day_and_none_of_a_deleted_workspace(cast, desk):
    async def rows():
        async with desk.write() as uow:
            await merge_tallies(uow)
            return await uow.db.scalar(select(func.count()).where(RunTally.workspace_id == cast.workspace_id))

    for days_ago in 1, 1, 1, 40, 50:
        await run(cast.agent, days_ago=days_ago, finish={"costUsd": 0.1})
    assert await rows() == 2

    await cast.owner.do("workspaceDelete", id=cast.workspace_id)

    async def gone():
        return await rows() == 0

    await until(gone)


async def test_a_run_being_written_holds_up_no_other_run_of_its_agent(folders, cast, desk):
    async with desk.write() as uow:
        await add_run(uow, await uow.db.get(Agent, cast.agent.id), RunStatus.SUCCEEDED, uow.now)
        await asyncio.wait_for(run(cast.agent), 30)

    assert await folders.health("runs { succeeded }") == {"succeeded": 2}
