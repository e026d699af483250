import asyncio
import re
import shlex

import pytest
from playwright.async_api import expect

from tests.browser.audit import faults_of
from tests.browser.screen import button, copied, dialog, field, go, heading, rows
from tests.definitions.folders import write
from tests.support.commands import nightdesk
from tests.support.definitions import Folders, agent, evaluation, skill, workflow

BROKEN = {".claude/agents/mute.md": "---\nname: mute\n---\n<img src=x onerror=alert(1)>\n"}
CARDS = ["Attention", "Runs", "Highest cost", "Most failures", "Coverage", "Signals and use", "Inventory"]
STUDIO = "/w/default/studio"


@pytest.fixture
def folders(cast, tmp_path):
    return Folders(cast, tmp_path)


def card(page, name):
    return page.get_by_role("region", name=name, exact=True)


async def busy(folders, cast):
    await folders.sync(
        agent("sentinel") | BROKEN | evaluation("smoke", "sentinel") | skill("pdf") | workflow("brief")
    )
    await cast.sync.do("evalResultRecord", eval="smoke", passed=1, cases=2)
    denial = {"kind": "DENIAL", "itemKind": "AGENT", "itemName": "sentinel", "detail": "Bash(rm)"}
    for status, more in (
        ("SUCCEEDED", {"costUsd": 0.25}),
        ("FAILED", {"failedStep": "fetch", "signals": [denial]}),
    ):
        await cast.agent.do("runFinish", runId=(await cast.agent.start())[0], status=status, **more)


async def test_the_offered_command_fills_an_open_studio_and_an_edit_shows_on_its_page(visit, cast, tmp_path):
    page = await visit(cast.owner, "/w/default/reports")
    await go(page, "Studio")
    command = shlex.split(await copied(page, "command"))[1:]
    env = {"NIGHTDESK_URL": cast.sync.url, "NIGHTDESK_TOKEN": cast.sync.token}

    async def sync(files):
        write(tmp_path, files)
        assert (await asyncio.to_thread(nightdesk, *command, env=env, cwd=tmp_path)).returncode == 0

    await sync(agent("scout") | BROKEN)
    await expect(heading(page, "1 of 2 in good order")).to_be_visible()
    await expect(card(page, "Health")).to_contain_text("Not judged yet")
    await card(page, "Attention").get_by_role("link", name="mute").click()
    await expect(rows(page, "Findings")).to_contain_text("description is missing")
    await expect(card(page, "File")).to_contain_text("<img src=x onerror=alert(1)>")

    await sync(agent("mute", "Speak up."))
    await expect(card(page, "File")).to_contain_text("Speak up.")
    await expect(card(page, "Findings")).to_have_count(0)
    await field(page, "Version").select_option(index=1)
    await expect(card(page, "File")).to_contain_text("onerror")


async def test_a_card_opens_into_a_table_and_stays_open_in_that_workspace_only(visit, cast, folders):
    await busy(folders, cast)
    await cast.owner.do("workspaceCreate", name="Other")
    await cast.owner.start(agent="Elsewhere", workspace="other")
    page = await visit(cast.owner, STUDIO)

    await card(page, "Runs").locator("figure svg").hover(position={"x": 2, "y": 20})
    await expect(card(page, "Runs").locator("strong + span")).to_have_text("Succeeded 0")
    await button(page, "Expand Runs").click()
    await page.reload()
    line = page.get_by_role("table", name="Runs", exact=True).get_by_role("row").nth(1)
    await expect(line).to_contain_text(re.compile(r"Sentinel250%\$0.25.*fetch"))
    await line.click(position={"x": 400, "y": 10})
    await expect(heading(page, "sentinel")).to_be_visible()

    await page.goto("/w/other/studio")
    await expect(button(page, "Expand Runs")).to_be_visible()


async def test_a_list_is_searched_and_its_item_is_linked_to_an_agents_runs(visit, cast, folders):
    await folders.sync(agent("watchman") | agent("other"))
    await cast.agent.start()
    page = await visit(cast.owner, f"{STUDIO}/agents")
    await expect(rows(page, "Agents")).to_have_count(2)
    await field(page, "Search").fill("WATCH")
    await expect(rows(page, "Agents")).to_have_count(1)
    await page.reload()
    await expect(rows(page, "Agents")).to_have_count(1)

    await page.keyboard.press("j")
    await page.keyboard.press("Enter")
    await page.get_by_role("navigation", name="Item").get_by_role("link", name="History").click()
    await expect(heading(page, "No runs yet")).to_be_visible()
    await field(page, "Runs from").select_option(label="Runs of Sentinel")
    await expect(rows(page, "Runs")).to_have_count(1)


async def test_a_folder_is_removed(visit, cast, folders):
    await folders.sync(agent("scout"))
    page = await visit(cast.owner, STUDIO)
    await button(card(page, "Inventory"), "Remove").click()
    await button(dialog(page), "Remove").click()
    await expect(heading(page, "No definitions yet")).to_be_visible()


async def test_studio_is_accessible_and_fits(visit, cast, folders, axe):
    await busy(folders, cast)
    items = {name: f"/items/{item['id']}" for name, item in (await folders.items()).items()}
    page, faults = await visit(cast.owner), {}
    for path in "/agents", items["mute"], items["sentinel"], f"{items['sentinel']}/signals", "":
        await page.goto(STUDIO + path)
        faults[path] = await faults_of(page, axe)
    for name in CARDS:
        await button(page, f"Expand {name}").click()
    faults["open cards"] = await faults_of(page, axe)

    assert {path: found for path, found in faults.items() if found} == {}
