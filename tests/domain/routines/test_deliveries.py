import pytest

from nightdesk.domain.routines.deliveries import sections_of
from tests.support.caller import until

ROWS = {"metricBounds": [{"name": "rows", "min": 1, "max": 100}]}


@pytest.mark.parametrize(
    ("asks", "report", "shortfall"),
    [
        ({"requiresReport": True}, None, "it submitted no report"),
        ({"requiresReport": True}, {}, None),
        ({"requiresAttachment": True}, {}, "it has no attachment"),
        ({"requiredSections": ["Next steps"]}, {"content": "## NEXT STEPS:\r\nNone."}, None),
        (
            {"requiredSections": ["Risks"]},
            {"content": "## Risks\n## End\nBye"},
            "the section “Risks” is missing or empty",
        ),
        (ROWS, {"metrics": {"rows": 100}}, None),
        (ROWS, {"metrics": {"rows": 0}}, "rows is 0, below 1"),
        (ROWS, {"metrics": {"rows": "many"}}, "rows is not a number"),
        (ROWS, {}, "it gives no rows"),
        ({"metricBounds": [{"name": "cost_usd", "max": 0.1}]}, None, "cost_usd is 0.25, above 0.1"),
        ({"requiredSections": ["Answer"]}, None, None),
    ],
)
async def test_a_success_is_held_to_what_its_routine_asks_for(sentinel, asks, report, shortfall):
    await sentinel.expect(**asks)
    await sentinel.run(report=report, costUsd=0.25, result="# Answer\nYes.")
    assert [(run["status"], run["shortfall"]) for run in await sentinel.runs()] == [("SUCCEEDED", shortfall)]
    raised = [f"Claimed ok, not verified: {shortfall}"] if shortfall else []
    assert [issue["summary"] for issue in await sentinel.issues()] == raised


async def test_an_attachment_verifies_a_run_that_must_deliver_one(sentinel, cast):
    await sentinel.expect(requiresAttachment=True)
    path = "reports/sentinel/rows.csv"
    assert not (await cast.agent.tool("workspace_write_file", path=path, content="a,b\n1,2\n")).is_error
    await sentinel.run(report={"attachments": [{"title": "Rows", "filePath": path}]})
    assert [run["shortfall"] for run in await sentinel.runs()] == [None]


async def test_a_report_that_comes_just_after_the_end_verifies_its_run(sentinel, cast):
    await sentinel.expect(requiresReport=True)
    run_id = await sentinel.run()
    [report] = (await sentinel.runs())[0]["reports"]
    assert (report["status"], report["title"]) == ("WARNING", "Sentinel claimed ok, not verified")
    await cast.agent.submit(runId=run_id)

    async def resolved():
        return (await sentinel.issues())[0]["status"] == "RESOLVED"

    await until(resolved)
    assert (await sentinel.runs())[0]["shortfall"] is None


def test_a_section_is_a_heading_with_something_under_it_at_any_depth():
    markdown = "\ufeff# Day\n## Empty\n## **Full**\n### Part\n- a\n\nUnderlined\n---\n```\n# Code\n```"
    assert sections_of(markdown) == {"day", "full", "part", "underlined"}


async def test_a_report_whose_file_is_lost_does_not_stop_the_review(sentinel, cast, desk):
    await sentinel.expect(requiredSections=["Risks"])
    run_id, in_run = await cast.agent.start()
    report = await in_run.submit("filePath", content="## Risks\nNone.")
    await desk.files.delete(f"{cast.workspace_id}/{report['filePath']}")
    await in_run.do("runFinish", runId=run_id, status="SUCCEEDED")
    await sentinel.review()
    assert [run["shortfall"] for run in await sentinel.runs()] == ["the section “Risks” is missing or empty"]
