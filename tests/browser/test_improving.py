"""From an issue or a weak grade to an applied, undoable fix."""

import asyncio
import re
import signal
import subprocess
from contextlib import asynccontextmanager
from threading import Event

from playwright.async_api import expect

from tests.browser.audit import faults_of
from tests.browser.screen import button, dialog, field, heading, rows
from tests.definitions.folders import write
from tests.support.caller import PATIENCE_SECONDS, until
from tests.support.coach import Say, hang_up, in_turn, proposal
from tests.support.definitions import Folders, agent
from tests.support.provider import verdict
from tests.support.server import NIGHTDESK, environment

KEY = "ghp_" + "a1B2c3D4e5" * 3 + "f6G7h8"
[(PATH, TEXT)] = agent("sentinel", "Check the site.").items()


@asynccontextmanager
async def applying(cast, folder):
    """The real `sync --watch --apply`, with a sync key."""
    variables = environment(NIGHTDESK_URL=cast.sync.url, NIGHTDESK_TOKEN=cast.sync.token)
    process = await asyncio.create_subprocess_exec(
        *NIGHTDESK, "sync", folder, "--watch", "--apply", env=variables
    )
    try:
        yield await until(lambda: item_id(cast))
    finally:
        process.send_signal(signal.SIGINT)
        await process.wait()


async def item_id(cast):
    return next(
        (node["id"] for node in (await cast.workspace("healthItems { nodes { id } }"))["nodes"]), None
    )


async def raise_issue(cast):
    run_id, run = await cast.agent.start()
    await run.file(summary="The shop is down")
    step = {"kind": "TOOL", "name": "fetch", "failed": True, "output": "503 from the shop"}
    await run.do("runFinish", runId=run_id, status="SUCCEEDED", steps=[step])


def coach(page):
    return page.get_by_role("complementary", name="Coach")


async def open_tab(page, name):
    await page.get_by_role("navigation", name="Item").get_by_role("link", name=name).click()


async def test_an_issue_becomes_an_applied_fix_that_is_judged_again_and_undone(
    visit, cast, provider, tmp_path
):
    write(tmp_path, {PATH: TEXT})
    await cast.owner.do("modelAdd", **provider.model())
    await raise_issue(cast)
    gate = Event()
    async with applying(cast, tmp_path) as item:
        talk = in_turn(
            Say(["It gives up ", lambda: gate.wait(PATIENCE_SECONDS), "at once."]),
            Say([], [proposal(item, "the site.", "the site, and retry twice.", "Retry first")]),
            Say(["That should do."]),
        )
        provider.script = lambda call: (
            verdict(call, 5 if "retry" in call.prompt else 2) if call.schema else talk(call)
        )
        await cast.owner.do("healthCheckStart", workspaceId=cast.workspace_id)
        page = await visit(cast.operator)
        scripts = []
        page.on("request", lambda request: scripts.append(request.url.rpartition("/")[2].partition("-")[0]))

        await button(page, "Investigate in Studio").click()
        await expect(page).to_have_url(re.compile(rf"/{item}/history\?run=run_"))
        await expect(page.get_by_text("503 from the shop")).to_be_visible()
        await expect(coach(page).get_by_role("link", name="The shop is down")).to_be_visible()
        await expect(field(page, "Ask the coach")).to_have_value(re.compile("Why did Sentinel"))
        await page.keyboard.press("Enter")
        await expect(coach(page).get_by_text("It gives up")).to_be_visible()
        await page.reload()
        await expect(button(coach(page), "Stop")).to_be_visible()
        gate.set()
        await expect(coach(page).get_by_text("It gives up at once.")).to_be_visible()
        await expect(rows(coach(page), "Sources")).to_have_count(3)
        assert {"Diff", "Editor"}.isdisjoint(scripts)

        await field(page, "Ask the coach").fill("Then fix it.")
        await button(page, "Send").click()
        edit = coach(page).get_by_role("article", name="Retry first")
        await expect(edit.get_by_role("insertion")).to_have_text("Check the site, and retry twice.")
        assert ("Diff" in scripts, (tmp_path / PATH).read_text()) == (True, TEXT)
        await button(edit, "Approve").click()
        await expect(edit.get_by_text("Applied", exact=True)).to_be_visible()
        assert (tmp_path / PATH).read_text() == TEXT.replace("the site.", "the site, and retry twice.")

        await open_tab(page, "Overview")
        await expect(page.get_by_role("region", name="File")).to_contain_text("retry twice")
        await button(page, "Re-judge").click()
        await button(dialog(page), "Start").click()
        await open_tab(page, "Changes")
        scores = page.get_by_role("table", name="Did it help?").locator("tbody td:last-child")
        await expect(scores.first.get_by_role("img", name="Better than")).to_be_visible()

        await button(edit, "Undo").click()
        await expect(edit.get_by_text("Undone", exact=True)).to_be_visible()
        assert (tmp_path / PATH).read_text() == TEXT
        await expect(rows(page, "Versions")).to_have_count(3)


async def test_the_editor_guards_a_secret_and_its_proposal_downloads_as_a_patch(visit, cast, tmp_path, axe):
    saved = f"{TEXT}Token: {KEY}\n".replace("\n", "\r\n")
    await Folders(cast, tmp_path).sync({PATH: saved})
    page = await visit(cast.operator, f"/w/default/studio/items/{await item_id(cast)}/edit")
    text = await field(page, "Editor").input_value()
    await field(page, "Editor").fill(text.replace("Token", "Key"))
    await button(page, "Propose").click()
    await expect(page.get_by_role("alert")).to_contain_text("Line 6 holds a secret")
    assert await faults_of(page, axe) == []

    await field(page, "Editor").fill(text.replace("site", "shop"))
    await page.reload()
    await field(page, "Editor").press("Control+s")
    await button(page, "Approve").click()
    command = page.get_by_role("figure", name="patch command").locator("pre")
    await expect(command).to_contain_text("--unidiff-zero")
    assert await faults_of(page, axe) == []
    async with page.expect_download() as download:
        await button(page, "Download patch").click()
    patch = await download.value
    await patch.save_as(tmp_path / patch.suggested_filename)
    (tmp_path / PATH).parent.mkdir(parents=True)
    (tmp_path / PATH).write_bytes(saved.encode())
    subprocess.run((await command.inner_text()).split(), cwd=tmp_path, check=True)
    assert (tmp_path / PATH).read_bytes() == saved.replace("site", "shop").encode()


async def test_with_no_model_and_no_definition_an_issue_is_copied_as_a_prompt(visit, cast, axe):
    await raise_issue(cast)
    page = await visit(cast.owner)
    await button(page, "Investigate in Studio").click()
    await expect(page.get_by_text("Sentinel has no synced definition")).to_be_visible()
    await button(page, "Copy as prompt").click()
    await expect(page.get_by_text("Copied, with its evidence")).to_be_visible()
    assert "503 from the shop" in await page.evaluate("navigator.clipboard.readText()")
    await button(page.get_by_role("status"), "Model keys").click()
    await expect(page).to_have_url(re.compile("/settings/models"))
    await page.go_back()
    await expect(field(page, "Ask the coach")).to_be_visible()
    assert await faults_of(page, axe) == []
    await button(page, "Close the coach").click()
    await expect(heading(page, "Sentinel").first).to_be_visible()


async def test_improve_drafts_a_fix_and_a_failed_answer_says_why(visit, cast, provider, tmp_path):
    await Folders(cast, tmp_path).sync({PATH: TEXT})
    await cast.owner.do("modelAdd", **provider.model())
    provider.script = lambda call: verdict(call, 2) if call.schema else Say(["Half an", hang_up])(call)
    await cast.owner.do("healthCheckStart", workspaceId=cast.workspace_id)
    page = await visit(cast.member, f"/w/default/studio/items/{await item_id(cast)}")

    await button(page, "Improve").click()
    request = f"Improve the agent sentinel ({PATH}): Say what to do when the input is empty."
    await expect(field(page, "Ask the coach")).to_have_value(request)
    await page.keyboard.press("Enter")
    await expect(coach(page).get_by_role("alert")).to_contain_text("provider")
    await expect(coach(page).get_by_text("Half an")).to_be_visible()
    await button(page, "New conversation").click()
    await coach(page).get_by_role("button", name="Improve the agent").click()
    await expect(coach(page).get_by_text("Half an")).to_be_visible()
