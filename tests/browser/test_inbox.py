import re

from playwright.async_api import expect

from tests.browser.screen import button, dialog, field, heading, row, rows, sidebar
from tests.support.caller import until
from tests.support.chat import say

# Chromium shows no notifications without a screen, so this keeps what the page asks it to show.
IN_THE_BACKGROUND = """() => {
  window.shown = [];
  document.hasFocus = () => false;
  window.Notification = class {
    static permission = "granted";
    static requestPermission = async () => "granted";
    constructor(title, { body }) { shown.push(`${title}: ${body}`); }
  };
}"""


def summaries(page):
    return rows(page, "Issues").get_by_role("heading")


async def test_the_badge_and_the_filters_count_issues_and_tags_on_every_device(visit, cast):
    desk, phone = await visit(cast.owner), await visit(cast.owner, "/w/default/agents")
    await expect(heading(desk, "Nothing needs you")).to_be_visible()
    await cast.agent.file()
    for _ in range(2):
        await say(cast, cast.agent, "@user may I go on?")
    await expect(phone).to_have_title(re.compile(r"^\(3\) "))
    tabs = desk.get_by_role("navigation", name="What to show").get_by_role("link")
    await expect(tabs).to_have_text(["All3", "Tags2", "Issues1"])

    await tabs.nth(1).click()
    await expect(rows(desk, "Issues")).to_have_count(0)
    await button(desk, "Mark tags as read").click()
    await expect(heading(desk, "No unread tags")).to_be_visible()
    await expect(button(desk, "Mark tags as read")).to_have_count(0)
    await expect(sidebar(phone).get_by_role("link", name="Inbox 1")).to_be_visible()


async def test_one_issue_from_several_agents_is_one_card_that_resolves_them_all(visit, cast):
    for agent, tries in ((cast.agent, 3), (cast.agent, 4), (cast.colleague, 5)):
        await agent.file(summary=f"Search failed after {tries} tries")
    page = await visit(cast.owner)
    await expect(rows(page, "Issues")).to_have_text([re.compile("2 agents.*Scout.*Sentinel.*2 times")])
    await button(page, "Mark as resolved").click()
    await expect(heading(page, "Nothing needs you")).to_be_visible()


async def test_issues_are_selected_resolved_with_a_note_and_brought_back_by_keyboard(visit, cast):
    for summary in "DCBA":
        await cast.agent.file(summary=summary)
    page = await visit(cast.owner)
    await expect(summaries(page)).to_have_count(4)
    await page.keyboard.type("jxjjx")
    await expect(page.get_by_role("region", name="Selection")).to_contain_text("2 selected")
    await page.keyboard.type("e")
    await expect(summaries(page)).to_have_text(["B", "D"])

    await page.keyboard.type("n")
    await field(dialog(page), "Note").fill("Use the mirror.")
    await page.keyboard.press("Control+Enter")
    await expect(summaries(page)).to_have_text(["D"])
    await expect(page.get_by_role("link", name="D", exact=True)).to_be_focused()
    assert "> Use the mirror." in (await cast.agent.do("checkIn", "checkIn { text }"))["text"]

    await page.keyboard.type("z")
    await expect(summaries(page)).to_have_text(["B", "D"])
    await page.keyboard.type("z")
    await expect(summaries(page)).to_have_text(list("ABCD"))


async def test_the_issues_tab_resolves_all_and_shows_who_did_and_which_run_read_it(visit, cast):
    for summary in "BA":
        await cast.agent.file(summary=summary)
    page = await visit(cast.member, "/w/default/issues?status=all")
    await button(page, "Mark all as resolved").click()
    await expect(row(page, f"Resolved by {cast.member.handle}")).to_have_count(2)
    run_id, in_run = await cast.agent.start()
    await in_run.do("checkIn")
    await expect(row(page, f"Read by Sentinel’s run {run_id[-6:]}")).to_have_count(2)

    await cast.agent.file(summary="B", detail="Once more.")
    await row(page, "Regression").get_by_role("link", name="B", exact=True).click()
    await expect(rows(page, "Occurrences")).to_contain_text(["Once more.", "No space is left."])


async def test_the_palette_goes_to_places_agents_issues_and_reports(visit, cast):
    await cast.agent.file(summary="Search is down")
    await cast.agent.submit(title="Owl census")
    page = await visit(cast.owner)
    await expect(summaries(page)).to_have_count(1)
    for typed, address in [
        ("chat", "/chat"),
        ("scout", "/scout"),
        ("search down", "/iss_"),
        ("owl", "/rep_"),
    ]:
        await page.keyboard.press("Control+k")
        await page.keyboard.type(typed)
        await expect(page.get_by_role("option", selected=True)).to_be_visible()
        await page.keyboard.press("Enter")
        await expect(page).to_have_url(re.compile(address))


async def test_the_palette_opens_from_the_moment_that_the_page_appears(visit, cast):
    page = await visit(cast.owner)
    await page.add_init_script("""new MutationObserver((_, observer) => {
      if (!document.querySelector("main")) return;
      observer.disconnect();
      dispatchEvent(new KeyboardEvent("keydown", { key: "k", ctrlKey: true }));
      queueMicrotask(() => { window.nextKeyGoesTo = document.activeElement.role; });
    }).observe(document, { childList: true, subtree: true })""")
    await page.reload()
    await expect(page.get_by_role("option", selected=True)).to_be_visible()
    assert await page.evaluate("nextKeyGoesTo") == "combobox"


async def test_an_operator_pauses_and_resumes_an_agent(visit, cast):
    page = await visit(cast.operator, "/w/default/agents/sentinel")
    await button(page, "Pause").click()
    await field(page, "Reason").fill("Too costly")
    await button(dialog(page), "Pause").click()
    await expect(page.get_by_role("main")).to_contain_text(re.compile("Paused by operator.*Too costly"))
    await button(page, "Resume").click()
    await expect(button(page, "Pause")).to_be_visible()


async def test_notifications_come_only_after_opting_in(visit, cast):
    page = await visit(cast.operator, "/w/default/settings/alerts")
    await page.evaluate(IN_THE_BACKGROUND)
    await cast.agent.file(summary="Before")
    await expect(page).to_have_title(re.compile(r"^\(1\) "))
    await button(page, "Turn on notifications").click()

    async def notified():
        await say(cast, cast.agent, "@user now")
        return await page.evaluate("shown")

    assert set(await until(notified)) == {"Sentinel tagged you: @user now"}
