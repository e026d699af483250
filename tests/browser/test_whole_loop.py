import asyncio
import sys
from contextlib import asynccontextmanager
from functools import partial
from types import SimpleNamespace

import httpx2
import pytest
from playwright.async_api import expect

from tests.browser.screen import button, copied, dialog, field, go, heading, row, rows, sidebar, submit
from tests.faults.rigs import several_machines
from tests.support.caller import Caller, until
from tests.support.commands import nightdesk
from tests.support.server import Server


async def wrap(server, agent, program):
    arguments = ["run", "--agent", agent, "--", sys.executable, "-c", program]
    finished = await asyncio.to_thread(nightdesk, *arguments, env={"NIGHTDESK_DATA_DIR": server.data_dir})
    return finished.returncode


async def is_ready(http):
    return (await http.get("/readyz")).is_success


@asynccontextmanager
async def all_in_one(folder):
    with Server(folder) as server:
        yield server


@asynccontextmanager
async def behind_nginx(folder):
    async with several_machines(folder) as rig:
        yield SimpleNamespace(
            url=rig.url,
            data_dir=rig.apis[0].data_dir,
            sign_in_link=rig.sign_in_path,
            kill=lambda: [each.kill() for each in rig.apis + rig.workers],
            start=lambda: asyncio.run(rig.start()),
        )


@pytest.mark.parametrize("deployed", [all_in_one, behind_nginx])
async def test_agents_report_an_operator_answers_and_a_kill_loses_nothing(visit, tmp_path, deployed):
    async with deployed(tmp_path) as server, httpx2.AsyncClient(base_url=server.url) as http:
        page = await visit(Caller(http), server.sign_in_link)
        await expect(heading(page, "Nothing needs you")).to_be_visible()
        await page.evaluate("window.neverReloaded = true")

        await go(page, "Agents")
        await button(page, "New agent").click()
        await submit(dialog(page), "Create agent", {"Name": "Sentinel"})
        sentinel = Caller(http, await copied(page, "token"))

        # The official MCP client submits a report and files an issue.
        await go(page, "Reports")
        await expect(heading(page, "No reports yet")).to_be_visible()
        report = {"title": "Night check", "content": "## Services\n\nAll **five** answer."}
        await sentinel.tool("platform_submit_report", **report, report_type="standup", status="ok")
        await expect(row(page, "Night check")).to_contain_text("Sentinel")
        issue = {"summary": "Search is down", "detail": "It gave 503.", "kind": "tool_failure"}
        await sentinel.tool("report_issue", **issue, severity="high", tool_name="web_search")
        await expect(sidebar(page).get_by_role("link", name="Inbox 1")).to_be_visible()
        await expect(page).to_have_title("(1) Reports · Nightdesk")

        # One wrapped command succeeds and one fails. Each gets an automatic report.
        assert await wrap(server, "Backup", "print('Saved 12 tables')") == 0
        assert await wrap(server, "Deploy", "print('No route' + ' to host'); exit(3)") == 3
        await expect(row(page, "Backup")).to_contain_text("Automatic")
        await expect(row(page, "Backup").get_by_role("img", name="OK")).to_be_visible()
        await expect(row(page, "Deploy")).to_contain_text("Run failed")
        await expect(row(page, "Deploy").get_by_role("img", name="Critical")).to_be_visible()

        # The operator grades the report and resolves the issue.
        await page.get_by_role("link", name="Night check").click()
        await expect(heading(dialog(page), "Services")).to_be_visible()
        await field(page, "Notes").fill("Name the services.")
        await page.get_by_role("radio", name="4 stars").check()
        await expect(dialog(page)).to_contain_text("Graded by Admin")
        await page.keyboard.press("Escape")
        await go(page, "Inbox")
        await expect(row(page, "Search is down")).to_contain_text("web_search")
        await button(row(page, "Search is down"), "Mark as resolved").click()
        await expect(row(page, "Search is down")).to_have_count(0)

        # Everything is killed. The open page says so, and recovers by itself.
        await go(page, "Reports")
        await expect(rows(page, "Reports")).to_have_count(3)
        await asyncio.to_thread(server.kill)
        await expect(sidebar(page)).to_contain_text("Reconnecting")
        await asyncio.to_thread(server.start)
        # For a second or two, nginx still shuns the servers that it found dead.
        await until(partial(is_ready, http))
        await sentinel.submit(title="Back again")
        await expect(rows(page, "Reports")).to_have_count(4)
        await expect(sidebar(page)).not_to_contain_text("Reconnecting")
        assert await page.evaluate("window.neverReloaded")

        # A fresh page shows that the server, and not the browser, kept all of it.
        await page.reload()
        await page.get_by_role("link", name="Night check").click()
        await expect(dialog(page)).to_contain_text("All five answer.")
        await expect(page.get_by_role("radio", name="4 stars")).to_be_checked()
        await expect(field(page, "Notes")).to_have_value("Name the services.")
        await page.goto("/w/default/issues?status=resolved")
        await expect(row(page, "Search is down")).to_contain_text("Resolved by Admin")
        await go(page, "Runs")
        await expect(row(page, "Backup").get_by_role("img", name="Succeeded")).to_be_visible()
        await rows(page, "Runs").get_by_role("link", name="Deploy").click()
        await expect(heading(page, "Failed")).to_be_visible()
        await expect(rows(page, "Steps")).to_contain_text("No route to host")
