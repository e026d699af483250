from datetime import UTC, datetime, timedelta


def ago(**length):
    return (datetime.now(UTC) - timedelta(**length)).isoformat()


async def test_failed_runs_count_on_one_issue_which_the_next_good_run_resolves(sentinel):
    for _ in range(2):
        await sentinel.run(
            "FAILED", exitCode=3, steps=[{"kind": "OUTPUT", "name": "stderr", "output": "copying\nno disk"}]
        )
    await sentinel.run("STOPPED")
    [issue] = await sentinel.issues()
    assert (issue["summary"], issue["status"], issue["occurrenceCount"]) == (
        "Run failed: Exit code 3",
        "OPEN",
        2,
    )
    assert issue["detail"] == "no disk\n\nIts output ended:\ncopying\nno disk"
    await sentinel.run()
    assert [(issue["status"], issue["resolvedBy"]) for issue in await sentinel.issues()] == [
        ("RESOLVED", None)
    ]


async def test_a_success_from_before_the_failure_resolves_nothing(sentinel):
    await sentinel.run("FAILED")
    await sentinel.run(start={"startedAt": ago(hours=2)}, finishedAt=ago(hours=1))
    assert [issue["status"] for issue in await sentinel.issues()] == ["OPEN"]


async def test_a_run_that_filed_its_own_issue_raises_none_and_no_success_resolves_that(sentinel, cast):
    run_id, in_run = await cast.agent.start()
    await in_run.file()
    await in_run.do("runFinish", runId=run_id, status="FAILED")
    await sentinel.run()
    assert [(issue["summary"], issue["status"]) for issue in await sentinel.issues()] == [
        ("The disk is full", "OPEN")
    ]


async def test_a_run_past_its_longest_duration_times_out_and_a_late_finish_records_its_result(sentinel, cast):
    await sentinel.expect("daily", maxDurationSeconds=600)
    run_id, in_run = await cast.agent.start()
    await sentinel.wait(minutes=9)
    assert [run["status"] for run in await sentinel.runs()] == ["RUNNING"]
    await sentinel.wait(minutes=2)
    assert [issue["summary"] for issue in await sentinel.issues()] == ["Run timed out"]

    await in_run.do("runFinish", runId=run_id, status="SUCCEEDED", result="Late, but done.")
    await sentinel.review()
    [run] = await sentinel.runs()
    assert (run["status"], run["error"]) == ("TIMED_OUT", "Still running after its longest duration, 10 min.")
    [report] = (await cast.workspace("reports { nodes { content } }"))["nodes"]
    assert "Late, but done." in report["content"]


async def test_with_no_routine_the_limit_is_a_day_and_a_finish_that_was_in_time_clears_the_timeout(
    sentinel, cast
):
    run_id, in_run = await cast.agent.start()
    await sentinel.wait(hours=25)
    assert [run["status"] for run in await sentinel.runs()] == ["TIMED_OUT"]
    await in_run.do("runFinish", runId=run_id, status="SUCCEEDED", finishedAt=ago(hours=24))
    await sentinel.review()
    [run] = await sentinel.runs()
    assert (run["status"], run["error"], run["reports"][0]["status"]) == ("SUCCEEDED", None, "OK")
    assert [issue["status"] for issue in await sentinel.issues()] == ["RESOLVED"]


async def test_a_run_that_ran_too_long_unseen_is_timed_out_too(sentinel):
    await sentinel.expect(maxDurationSeconds=60)
    await sentinel.run(start={"startedAt": ago(minutes=5)})
    assert [run["status"] for run in await sentinel.runs()] == ["TIMED_OUT"]
