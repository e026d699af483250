import re

from playwright.async_api import expect

from tests.browser.screen import button, field, heading, row, rows, submit
from tests.support.traces import Trace, export, runs_of


def calls(first, last):
    return [
        {"kind": "TOOL", "name": f"call-{n}", "input": f"argument {n}.", "failed": n == 7777}
        for n in range(first, last + 1)
    ]


async def test_a_run_of_ten_thousand_steps_draws_only_what_is_near_and_follows_live(visit, cast):
    run_id, run = await cast.agent.start()
    await run.do("runUpdate", runId=run_id, steps=calls(1, 10_000))
    page = await visit(cast.owner, f"/w/default/runs/{run_id}")
    await expect(row(page, "argument 1.")).to_be_visible()
    await button(page, "Go to the end, and follow").click()
    await expect(row(page, "argument 10000.")).to_be_in_viewport()
    assert await page.locator("summary").count() < 1500

    await run.do("runUpdate", runId=run_id, steps=calls(10_001, 10_060))
    await expect(row(page, "argument 10060.")).to_be_in_viewport()
    await field(page, "Steps to show").select_option(label="Failed")
    await expect(rows(page, "Steps")).to_have_text([re.compile("call-7777.*argument 7777")])


async def test_a_traces_steps_stand_in_their_own_order_and_an_unknown_cost_says_so(visit, cast):
    trace = Trace()
    for span in (
        trace.chat(3, 1, model="our-own"),
        trace.chat(2, 1, more={"llm.cost.total": 0.5}),
        trace.agent(1),
    ):
        await export(cast.key, span)
    [run] = await runs_of(cast, "id")
    page = await visit(cast.owner, f"/w/default/runs/{run['id']}")
    await expect(rows(page, "Steps")).to_contain_text(["Researcher", "gpt-4o", "our-own"])
    await expect(page.get_by_text("At least $0.50")).to_be_visible()


async def test_an_operator_sets_a_routine_and_sees_a_run_fall_short_of_it(visit, cast):
    page = await visit(cast.operator, "/w/default/agents/sentinel/routine")
    await field(page, "Schedule").fill("now and then")
    await expect(field(page, "Next times")).to_contain_text("is not understood")
    await field(page, "Time zone").fill("Asia/Tokyo")
    await field(page, "Schedule").fill("weekdays at 07:30")
    await expect(field(page, "Next times").locator("time")).to_contain_text([re.compile("7:30")] * 5)
    await button(page, "Add a metric bound").click()
    await submit(page, "Save routine", {"Metric": "rows", "At least": "1"})
    await expect(button(page, "Remove routine")).to_be_visible()
    await submit(page, "Save limits", {"Daily budget, in US dollars": "2.5"})
    await expect(page.get_by_text("Limits saved")).to_be_visible()
    assert (await cast.workspace('agent(name: "sentinel") { limits { dailyBudgetUsd } }'))["limits"][
        "dailyBudgetUsd"
    ] == 2.5

    await cast.agent.submit(metrics={"rows": 0})
    await page.goto("/w/default/activity/routines")
    await expect(row(page, "Sentinel")).to_contain_text(re.compile("weekdays at 07:30.*0% succeeded"))
    await page.locator('[title^="Claimed ok, not verified"]').click()
    await expect(heading(page, "Claimed ok, not verified")).to_be_visible()
    await expect(page.get_by_text("It fell short of its routine: rows is 0, below 1.")).to_be_visible()


async def test_each_workflow_opens_its_runs(visit, cast):
    for status in ("SUCCEEDED", "FAILED"):
        run_id, run = await cast.agent.start(workflow="digest & more")
        await run.do("runFinish", runId=run_id, status=status)
    page = await visit(cast.owner, "/w/default/agents")
    await page.get_by_role("link", name="Workflows").click()
    await expect(row(page, "digest & more")).to_contain_text("50% succeeded")
    await page.get_by_role("link", name="digest & more").click()
    await expect(rows(page, "Runs")).to_have_count(2)
