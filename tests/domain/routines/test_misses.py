from datetime import UTC, datetime, timedelta

import pytest

from nightdesk.domain.access.models import Member
from nightdesk.domain.demo.filling import fill_demo
from tests.support.caller import until


async def test_a_routine_previews_its_times_in_its_zone(sentinel):
    routine = await sentinel.expect("weekdays at 07:30", timezone="asia/tokyo")
    assert routine["timezone"] == "Asia/Tokyo" and routine["nextDueAt"] == routine["nextTimes"][0]
    assert [time[11:16] for time in routine["nextTimes"]] == ["22:30"] * 5


@pytest.mark.parametrize(
    ("values", "field"),
    [
        ({"schedule": "now and then"}, "schedule"),
        ({"timezone": "Mars/Base"}, "timezone"),
        ({"graceSeconds": -1}, "graceSeconds"),
    ],
)
async def test_a_bad_routine_is_refused_at_its_field(cast, values, field):
    payload = await cast.owner.attempt(
        "routineSet", **{"agentId": cast.agent.id, "schedule": "daily"} | values
    )
    assert [error["field"] for error in payload["userErrors"]] == [field]


async def test_the_worker_notices_an_agent_that_has_never_run_and_its_first_report_is_a_recovery(
    sentinel, cast
):
    await sentinel.expect("every 1 second", graceSeconds=0)
    await until(sentinel.issues)
    [run] = await sentinel.runs()
    assert (run["status"], run["reports"][0]["status"]) == ("MISSED", "CRITICAL")

    await sentinel.expect("daily")
    await cast.agent.submit()

    async def resolved():
        return [(issue["status"], issue["resolvedBy"]) for issue in await sentinel.issues()] == [
            ("RESOLVED", None)
        ]

    await until(resolved)


async def test_a_run_within_the_grace_is_no_miss_and_moves_the_next_due_time(sentinel):
    await sentinel.expect(graceSeconds=600)
    await sentinel.wait(minutes=68)
    await sentinel.run()
    await sentinel.wait(minutes=30)
    assert [run["status"] for run in await sentinel.runs()] == ["SUCCEEDED"]
    due = datetime.fromisoformat((await sentinel.shows("routine { nextDueAt }"))["nextDueAt"])
    assert timedelta(minutes=25) < due - datetime.now(UTC) <= timedelta(minutes=30)


async def test_misses_in_a_row_share_a_run_and_each_counts_against_the_success_rate(sentinel, cast):
    await sentinel.expect()
    await sentinel.run()
    await sentinel.wait(minutes=75)
    await sentinel.wait(hours=2)
    missed, _ = await sentinel.runs()
    assert (missed["status"], missed["missedCount"]) == ("MISSED", 3)
    assert [report["title"] for report in missed["reports"]] == ["Sentinel did not run, 3 times in a row"]
    assert await sentinel.shows("runStats { successRate }") == {"successRate": 0.25}
    for agent, count in (cast.agent, 2), (cast.colleague, 0):
        assert await cast.workspace(f'runs(filter: {{agentId: "{agent.id}"}}) {{ totalCount }}') == {
            "totalCount": count
        }


async def test_a_further_miss_reopens_an_issue_that_a_person_resolved(sentinel, cast):
    await sentinel.expect()
    await sentinel.wait(minutes=75)
    [issue] = await sentinel.issues()
    await cast.owner.do("issueResolve", issueId=issue["id"])
    await sentinel.wait(hours=1)
    assert [(issue["status"], issue["occurrenceCount"]) for issue in await sentinel.issues()] == [("OPEN", 2)]


async def test_time_when_nightdesk_was_down_produces_no_misses(sentinel):
    await sentinel.expect()
    await sentinel.up_for(minutes=5)
    await sentinel.wait(hours=9)
    assert await sentinel.runs() == []
    await sentinel.up_for(days=30)
    await sentinel.wait(minutes=70)
    assert [run["missedCount"] for run in await sentinel.runs()] == [1]


async def test_time_when_the_agent_was_paused_produces_no_misses(sentinel, cast):
    await sentinel.expect()
    await cast.owner.do("agentPause", agentId=sentinel.id)
    await sentinel.wait(hours=9)
    assert await sentinel.shows("routine { nextDueAt }") == {"nextDueAt": None}
    await sentinel.wait(minutes=55)
    await cast.owner.do("agentResume", id=sentinel.id)
    await sentinel.wait(minutes=55)
    assert await sentinel.runs() == []


async def test_the_demos_routines_stay_due_soon_and_are_never_missed(sentinel, cast, desk):
    async with desk.write() as uow:
        await fill_demo(uow, await uow.db.get_one(Member, (cast.organisation_id, cast.owner.id)))
    demo = """{ workspace(slug: "demo") { agents { id routine { nextDueAt } } issues { totalCount }
      runs(filter: {status: MISSED}) { totalCount } } }"""
    before = await cast.owner.query(demo)
    sentinel.id = before["agents"][0]["id"]
    await sentinel.wait(days=9)
    after = await cast.owner.query(demo)
    assert (after["runs"], after["issues"]) == ({"totalCount": 0}, before["issues"])
    assert all(
        datetime.fromisoformat(agent["routine"]["nextDueAt"]) > datetime.now(UTC) for agent in after["agents"]
    )


async def test_a_cleared_routine_expects_nothing(sentinel, cast):
    await sentinel.expect()
    assert await cast.owner.do("routineClear", "agent { routine { id } }", agentId=sentinel.id) == {
        "routine": None
    }
    await sentinel.wait(hours=9)
    assert await sentinel.runs() == []


async def test_the_routines_tab_costs_no_query_an_agent(sentinel, cast, statements):
    async def cost():
        statements.clear()
        await cast.workspace(
            "agents { routine { nextDueAt } recentRuns { status } runStats { successRate } }"
        )
        return len(statements)

    await sentinel.expect()
    await cost()
    few = await cost()
    for number in range(5):
        agent = await cast.owner.do(
            "agentCreate", "agent { id }", workspaceId=cast.workspace_id, name=f"Clerk {number}"
        )
        await cast.owner.do("routineSet", agentId=agent["id"], schedule="daily")
    assert await cost() == few
