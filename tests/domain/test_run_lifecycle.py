import pytest
from sqlalchemy import text

from tests.support.caller import until


async def run_of(cast, run_id, selection, caller=None):
    return await (caller or cast.owner).query(f'{{ run(id: "{run_id}") {{ {selection} }} }}')


async def reports_of(cast, run_id, selection="status automatic"):
    return (await run_of(cast, run_id, f"reports {{ {selection} }}"))["reports"]


async def jobs_are_done(desk, cast):
    async with desk.read() as uow:
        waiting = text("SELECT count(*) FROM jobs WHERE organisation_id = :id")
        return await uow.db.scalar(waiting, {"id": cast.organisation_id}) == 0


@pytest.mark.parametrize(
    ("ending", "status"),
    [("SUCCEEDED", "OK"), ("STOPPED", "WARNING"), ("FAILED", "CRITICAL"), ("TIMED_OUT", "CRITICAL")],
)
async def test_a_run_with_no_report_gets_an_automatic_one(cast, ending, status):
    run_id, run = await cast.agent.start()
    await run.do("runFinish", runId=run_id, status=ending)
    [report] = await until(lambda: reports_of(cast, run_id, "type status automatic content"))
    content = report.pop("content")
    assert report == {"type": "STANDUP", "status": status, "automatic": True}
    assert "Cost: unknown" in content and "Tokens: unknown" in content


async def test_the_automatic_report_tells_what_the_run_did(cast):
    run_id, run = await cast.agent.start(workflow="triage", startedAt="2026-01-01T02:00:00Z")
    await run.do(
        "runFinish",
        runId=run_id,
        status="FAILED",
        finishedAt="2026-01-01T03:01:30+01:00",
        exitCode=3,
        failedStep="send",
        findings=[{"description": "Two *stale* locks", "severity": "WARNING"}],
        actions=[{"description": "Cleared the queue", "result": "12 removed"}],
        steps=[{"kind": "OUTPUT", "name": "stderr", "output": "```\n\x1b[31mno route\x1b[0m\n"}],
        inputTokens=1200,
        outputTokens=34,
        costUsd=0.0125,
    )
    [report] = await until(lambda: reports_of(cast, run_id, "title summary content"))
    assert (report["title"], report["summary"]) == ("triage failed", "Failed at send: no route")
    for part in [
        r"- **warning** Two \*stale\* locks",
        "- Cleared the queue → 12 removed",
        "````text\n```\nno route\n````",
        "Exit code: 3",
        "Duration: 90.0 s",
        "Tokens: 1,200 in, 34 out",
        "Cost: $0.0125",
    ]:
        assert part in report["content"]


async def test_a_run_with_its_own_report_or_a_skipped_one_gets_none(cast, desk):
    reported, run = await cast.agent.start()
    await run.submit()
    await run.do("runFinish", runId=reported, status="SUCCEEDED")
    skipped, _ = await cast.agent.start()
    await cast.agent.do("runFinish", runId=skipped, status="SKIPPED")

    await until(lambda: jobs_are_done(desk, cast))
    assert await reports_of(cast, reported) == [{"status": "OK", "automatic": False}]
    assert await reports_of(cast, skipped) == []


async def test_a_failure_stands_whichever_finish_comes_last_and_the_one_report_follows(cast, desk):
    run_id, run = await cast.agent.start()
    await run.do("runFinish", runId=run_id, status="SUCCEEDED")
    [report] = await until(lambda: reports_of(cast, run_id, "id"))
    await cast.owner.do("reportGrade", reportId=report["id"], grade=2)
    for status in ("FAILED", "SUCCEEDED"):
        assert await run.do("runFinish", "run { status }", runId=run_id, status=status) == {
            "status": "FAILED"
        }

    await until(lambda: jobs_are_done(desk, cast))
    assert await reports_of(cast, run_id, "id status grade") == [report | {"status": "CRITICAL", "grade": 2}]


async def test_a_report_with_no_run_records_a_finished_run_of_unknown_length_and_cost(cast):
    report = await cast.agent.submit("run { status durationMs costUsd inputTokens }")
    assert report["run"] == {"status": "SUCCEEDED", "durationMs": None, "costUsd": None, "inputTokens": None}


async def test_what_comes_with_a_runs_token_or_id_joins_that_run(cast):
    run_id, run = await cast.agent.start()
    made = [
        await run.submit("run { id }"),
        await run.file("run { id }"),
        await cast.key.submit("run { id }", runId=run_id),
    ]
    assert made == [{"run": {"id": run_id}}] * 3
    assert await run.do("runStart", "run { id } token") == {"run": {"id": run_id}, "token": None}


async def test_nobody_records_on_a_run_that_is_not_theirs(cast):
    run_id, _ = await cast.agent.start()
    _, sibling = await cast.agent.start()
    assert (await cast.colleague.refused("runFinish", runId=run_id, status="FAILED"))[0] == "NOT_FOUND"
    assert (await sibling.refused("runFinish", runId=run_id, status="FAILED"))[0] == "FORBIDDEN"
    assert (
        await cast.key.refused(
            "issueReport", runId=run_id, agent="Scout", summary="S", detail="D", kind="API"
        )
    )[0] == "INVALID"
    assert await run_of(cast, run_id, "id", cast.colleague) is None


async def test_a_runs_token_ends_shortly_after_the_run(cast, desk):
    run_id, run = await cast.agent.start()
    await run.do("runFinish", runId=run_id, status="SUCCEEDED")
    await run.file()
    async with desk.write() as uow:
        later = "UPDATE tokens SET expires_at = expires_at - interval '10 minutes' WHERE run_id = :id"
        await uow.db.execute(text(later), {"id": run_id})
    assert await run.error("{ workspaces { id } }") == (
        "UNAUTHENTICATED",
        "this token has expired: its run has ended",
    )


@pytest.mark.parametrize("status", ["RUNNING", "MISSED"])
async def test_a_run_cannot_be_finished_as_anything_but_an_ending(cast, status):
    run_id, run = await cast.agent.start()
    code, message = await run.refused("runFinish", runId=run_id, status=status)
    assert code == "INVALID" and "SUCCEEDED" in message


async def test_usage_is_the_sum_of_the_steps_until_one_is_unknown_or_the_run_states_it(cast):
    run_id, run = await cast.agent.start()
    priced = {"kind": "MODEL", "name": "homemade", "inputTokens": 10, "outputTokens": 1, "costUsd": 0.25}

    async def after(**values):
        return await run.do("runUpdate", "run { inputTokens costUsd stepCount }", runId=run_id, **values)

    steps = [priced, {"kind": "TOOL", "name": "t"}, priced]
    for _ in range(2):
        assert await after(steps=steps, idempotencyKey="k") == {
            "inputTokens": 20,
            "costUsd": 0.5,
            "stepCount": 3,
        }
    assert await after(steps=[priced | {"costUsd": None}]) == {
        "inputTokens": 30,
        "costUsd": None,
        "stepCount": 4,
    }
    assert await after(costUsd=2) == {"inputTokens": 30, "costUsd": 2, "stepCount": 4}
    assert await after(steps=[priced]) == {"inputTokens": 40, "costUsd": 2, "stepCount": 5}
