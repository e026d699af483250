import re

from playwright.async_api import expect

from tests.browser.screen import button, dialog, field, go, heading, row, rows
from tests.support.caller import until
from tests.support.chat import say, tags_of


async def test_an_operator_tags_by_completion_and_sees_the_answer_live(visit, cast):
    page = await visit(cast.owner, "/w/default/chat")
    await expect(heading(page, "No messages yet")).to_be_visible()
    await field(page, "Message").press_sequentially("Please @SEN")
    await expect(page.get_by_role("option")).to_have_text(["Sentinel@sentinel"])
    await page.keyboard.type("\n**look**\n")
    await expect(row(page, "Please @sentinel look").locator("p strong")).to_have_text("look")

    await cast.agent.do("checkIn")
    await expect(row(page, "Please")).to_contain_text("Read by Sentinel")
    await say(cast, cast.agent, "@user <b>done</b>")
    await expect(rows(page, "Messages").last).to_contain_text("<b>done</b>")
    await expect(page).to_have_title("Chat · Nightdesk")

    await button(page, "Clear the chat").click()
    await button(dialog(page), "Clear the chat").click()
    await expect(heading(page, "No messages yet")).to_be_visible()


async def test_open_in_chat_lands_on_the_message_and_reads_up_to_it(visit, cast):
    for number in range(1, 131):
        await say(cast, cast.agent, f"@user question {number}." if number in (40, 41) else f"Note {number}.")
    page = await visit(cast.owner)
    await row(page, "question 40").get_by_role("link", name="Open in chat").click()
    await expect(page).to_have_url(re.compile(r"/chat\?seq=40$"))
    await expect(rows(page, "Messages").filter(has_text="question 40")).to_be_in_viewport()
    await expect(page).to_have_title("(1) Chat · Nightdesk")
    assert await tags_of(cast.owner) == [41]

    await page.goto("/inbox")
    await go(page, "Chat")
    await expect(row(page, "question 41")).to_contain_text("New")
    await expect(row(page, "question 41")).to_be_in_viewport()
    await page.get_by_role("link", name="Jump to the latest").click()
    await expect(row(page, "Note 130.")).to_be_in_viewport()

    async def all_read():
        return await cast.workspace("chat { readSeq }") == {"readSeq": 130}

    await until(all_read)
    await say(cast, cast.agent, "The newest")
    await expect(row(page, "The newest")).to_be_in_viewport()
    await button(page, "Show earlier messages").click()
    await expect(rows(page, "Messages")).to_have_count(101)
