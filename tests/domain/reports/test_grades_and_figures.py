import asyncio
from datetime import timedelta

from sqlalchemy import update

from nightdesk.domain.activity.models import Look
from tests.support.caller import until
from tests.support.reports import read_report, set_back, titles

FIGURES = "total ungradedCount averageGrade shareGradedWithinDay"


async def stats(cast, arguments="", selection=FIGURES):
    return await cast.workspace(f"reportStats{arguments} {{ {selection} }}")


async def finished_run(cast, status, **values):
    run_id, run = await cast.agent.start()
    await run.do("runFinish", runId=run_id, status=status, **values)

    async def reports():
        return (await cast.owner.query(f'{{ run(id: "{run_id}") {{ reports {{ id }} }} }}'))["reports"]

    return (await until(reports))[0]["id"]


async def test_an_empty_workspace_has_no_average_and_no_share(cast):
    assert list((await stats(cast)).values()) == [0, 0, None, None]


async def test_statistics_follow_grades_and_periods(cast, desk):
    prompt, late, overdue, _ = [(await cast.agent.submit())["id"] for _ in range(4)]
    automatic = await finished_run(cast, "FAILED")
    await set_back(desk, late, days=8)
    await set_back(desk, overdue, days=2)
    for id, grade in ((prompt, 1), (prompt, 5), (late, 2)):
        await cast.member.do("reportGrade", reportId=id, grade=grade)

    assert list((await stats(cast)).values()) == [5, 2, 3.5, 1 / 3]
    assert list((await stats(cast, "(period: WEEK)")).values()) == [4, 2, 5, 1 / 2]
    assert list((await stats(cast, "(period: DAY)")).values()) == [3, 1, 5, 1]
    assert (await stats(cast, f'(agentId: "{cast.colleague.id}")'))["total"] == 0
    await cast.member.do("reportGrade", reportId=automatic, grade=2)
    assert list((await stats(cast)).values()) == [5, 2, 3, 1 / 3]

    more = await stats(cast, "", "byType { count } byStatus { count } gradeTrend { averageGrade }")
    assert [each["count"] for each in more["byStatus"] + more["byType"]] == [4, 0, 1, 0, 5, 0, 0, 0, 0, 0]
    assert [week["averageGrade"] for week in more["gradeTrend"] if week["averageGrade"]] == [2, 3.5]


async def test_a_grade_names_its_grader_and_can_be_cleared(cast):
    id = (await cast.agent.submit())["id"]
    selection = "report { grade gradeNotes gradedBy { id } gradedAt }"
    graded = await cast.member.do("reportGrade", selection, reportId=id, grade=4, notes="Good")
    assert (graded["grade"], graded["gradeNotes"], graded["gradedBy"]) == (4, "Good", {"id": cast.member.id})
    assert set((await cast.owner.do("reportGradeClear", selection, id=id)).values()) == {None}
    assert list((await stats(cast)).values()) == [1, 1, None, None]


async def test_bulk_grading_grades_all_or_none(cast):
    ids = [(await cast.agent.submit())["id"] for _ in range(3)]
    assert (await cast.owner.refused("reportGradeMany", reportIds=[*ids, "rep_x"], grade=3))[0] == "NOT_FOUND"
    assert await titles(cast, graded=True) == []
    assert (
        await cast.owner.do("reportGradeMany", "reports { grade }", reportIds=ids, grade=3)
        == [{"grade": 3}] * 3
    )


async def test_concurrent_grades_and_submissions_keep_the_figures_true(cast):
    ids = [(await cast.agent.submit(status=status))["id"] for status in ("OK", "INFO", "WARNING") * 2]
    await asyncio.gather(
        *(cast.owner.do("reportGradeMany", reportIds=ids[::way], grade=3 + way) for way in (1, -1)),
        *(cast.member.do("reportGrade", reportId=id, grade=5) for id in ids),
        *(cast.colleague.submit() for _ in range(4)),
    )
    grades = [(await read_report(cast.owner, id, "grade"))["grade"] for id in ids]
    assert list((await stats(cast)).values()) == [10, 4, sum(grades) / 6, 1]


async def test_a_standup_summary_leaves_unknown_costs_out(cast):
    async def summary():
        fields = "reports { total } runCount costUsd unpricedRunCount tokensPerRun"
        return list(
            (await cast.workspace(f'standupSummary(agentId: "{cast.agent.id}") {{ {fields} }}')).values()
        )

    await cast.agent.submit()
    assert await summary() == [{"total": 1}, 1, None, 1, None]
    await finished_run(cast, "SUCCEEDED", inputTokens=100, outputTokens=20, costUsd=0.5)
    await finished_run(cast, "SUCCEEDED", inputTokens=200, outputTokens=40, costUsd=0.25)
    assert await summary() == [{"total": 3}, 3, 0.75, 1, 180]


async def test_the_feed_pages_through_reports_runs_and_issues_in_order(cast):
    for number in range(2):
        await cast.agent.submit()
        await cast.agent.file(summary=("Disk", "Network")[number])
    entries, after = [], ""
    for _ in range(3):
        fields = "nodes { kind report { id } } pageInfo { hasNextPage endCursor } totalCount"
        page = await cast.workspace(f"feed(first: 2 {after}) {{ {fields} }}")
        entries += page["nodes"]
        after = f'after: "{page["pageInfo"]["endCursor"]}"'
    assert [entry["kind"] for entry in entries] == ["ISSUE", "RUN", "REPORT"] * 2
    assert [bool(entry["report"]) for entry in entries] == [False, False, True] * 2
    assert (page["totalCount"], page["pageInfo"]["hasNextPage"]) == (6, False)


async def test_the_digest_leads_with_exceptions_and_folds_the_rest(cast):
    for status in ("CRITICAL", "OK", "WARNING", "INFO"):
        await cast.agent.submit(title=status, status=status)
    run_id, run = await cast.colleague.start()
    await run.submit(title="Fine so far")
    await run.do("runFinish", runId=run_id, status="FAILED")
    digest = await cast.workspace(
        "digest { exceptions { title } failedRuns { id } quiet { count latest { title } } }"
    )
    assert digest == {
        "exceptions": [{"title": "CRITICAL"}, {"title": "WARNING"}],
        "failedRuns": [{"id": run_id}],
        "quiet": [
            {"count": 1, "latest": {"title": "Fine so far"}},
            {"count": 2, "latest": {"title": "INFO"}},
        ],
    }


async def test_the_digest_lasts_a_sitting_and_then_starts_where_you_last_looked(cast, desk):
    async def look(caller=cast.owner, **values):
        digest = await cast.workspace("digest { until exceptions { title } }", caller)
        await caller.do("digestLook", workspaceId=cast.workspace_id, through=digest["until"], **values)
        return [report["title"] for report in digest["exceptions"]]

    await set_back(desk, (await cast.agent.submit(title="Old", status="WARNING"))["id"], hours=2)
    assert await look() == await look() == ["Old"]
    async with desk.write() as uow:
        mine = update(Look).filter_by(user_id=cast.owner.id)
        await uow.db.execute(mine.values(looked_at=uow.now - timedelta(hours=1)))
    await cast.agent.submit(title="New", status="WARNING")
    assert await look(caughtUp=True) == ["New"]
    assert await look() == []
    assert await look(cast.member) == ["New", "Old"]


async def test_a_failure_that_is_delivered_after_your_last_look_is_in_the_next_digest(cast):
    through = (await cast.workspace("digest { until }"))["until"]
    await cast.owner.do("digestLook", workspaceId=cast.workspace_id, through=through, caughtUp=True)
    run_id, in_run = await cast.agent.start(startedAt="2020-01-01T00:00:00Z")
    await in_run.do("runFinish", runId=run_id, status="FAILED", finishedAt="2020-01-01T00:01:00Z")
    assert await cast.workspace("digest { failedRuns { id } }") == {"failedRuns": [{"id": run_id}]}
