import re

from playwright.async_api import expect

from tests.browser.screen import button, dialog, field, go, heading, row, rows
from tests.support.caller import until


async def test_a_list_grows_on_scroll_and_arrivals_do_not_move_it(visit, cast):
    for number in range(60):
        await cast.agent.submit(title=f"Report {number:02}")
    page = await visit(cast.owner, "/w/default/reports")
    await expect(rows(page, "Reports")).to_have_count(50)
    await row(page, "Report 10").scroll_into_view_if_needed()
    await expect(rows(page, "Reports")).to_have_count(60)

    before = await row(page, "Report 10").bounding_box()
    await cast.agent.submit(title="Just in")
    await expect(rows(page, "Reports")).to_have_count(61)
    assert await row(page, "Report 10").bounding_box() == before

    await page.get_by_role("link", name="Report 10").click()
    await button(page, "Close the report").click()
    await expect(page.get_by_role("link", name="Report 10")).to_be_focused()
    assert await row(page, "Report 10").bounding_box() == before

    await go(page, "Agents")
    await expect(row(page, "Scout")).to_be_visible()
    await page.go_back()
    await expect(row(page, "Report 10")).to_be_in_viewport()


async def test_notes_survive_closing_the_viewer(visit, cast):
    report = await cast.agent.submit("id viewUrl")
    await cast.owner.do("reportGrade", reportId=report["id"], grade=2)
    page = await visit(cast.owner, report["viewUrl"])
    await field(page, "Notes").fill("Too short.")
    await page.keyboard.press("Escape")

    async def saved():
        return (await cast.workspace("reports { nodes { gradeNotes } }"))["nodes"][0]["gradeNotes"]

    assert await until(saved) == "Too short."


async def test_filters_live_in_the_address(visit, cast):
    await cast.agent.submit(title="Calm")
    await cast.agent.submit(title="Alarm", status="CRITICAL")
    await cast.colleague.submit(title="Elsewhere", status="CRITICAL")
    page = await visit(cast.owner, "/w/default/reports")
    await field(page, "Status").select_option(label="Critical")
    await field(page, "Agent").select_option(label="Sentinel")
    await expect(page).to_have_url(re.compile(rf"\?status=critical&agent={cast.agent.id}$"))

    await page.reload()
    await expect(rows(page, "Reports")).to_have_text([re.compile("^Alarm")])
    await button(page, "Clear filters").click()
    await expect(rows(page, "Reports")).to_have_count(3)


async def test_a_morning_can_be_worked_through_by_keyboard(visit, cast):
    await cast.agent.submit(title="Night check")
    await cast.agent.file(summary="Older")
    await cast.agent.file(summary="Newer")
    page = await visit(cast.owner)
    await expect(rows(page, "Issues")).to_have_count(2)

    await page.keyboard.type("je")
    await expect(rows(page, "Issues").get_by_role("heading")).to_have_text(["Older"])
    await expect(page.get_by_role("link", name="Older")).to_be_focused()
    await button(page, "Undo").press("Enter")
    await expect(rows(page, "Issues").get_by_role("heading")).to_have_text(["Newer", "Older"])

    await page.keyboard.type("gr")
    await expect(row(page, "Night check")).to_be_visible()
    await page.keyboard.type("j\n")
    await expect(dialog(page)).to_contain_text("All is well.")
    await page.keyboard.type("25")
    await page.keyboard.press("Escape")
    await expect(row(page, "Night check").get_by_role("img", name="5 stars")).to_be_visible()


async def test_a_failed_read_can_be_tried_again(visit, cast):
    page = await visit(cast.owner)
    await expect(heading(page, "Nothing needs you")).to_be_visible()
    await page.route("**/graphql", lambda route: route.abort())
    await go(page, "Agents")
    await expect(page.get_by_role("alert")).to_contain_text("Nightdesk cannot be reached.")

    async with page.expect_request("**/graphql"):
        await button(page, "Try again").click()
    await page.unroute("**/graphql")
    await cast.owner.do("agentCreate", workspaceId=cast.workspace_id, name="Owl")
    await expect(rows(page, "Agents")).to_have_count(3)
