"""Tokens, and the set-up that the app offers to paste."""

import asyncio
import json
import os
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from playwright.async_api import expect

from tests.browser.screen import button, copied, dialog, go, heading, row, submit
from tests.support.caller import Caller
from tests.support.server import environment

AWKWARD_NAME = """Night's "$(owl)" `x`"""


@pytest.fixture
def paste(tmp_path):
    """Runs text in a shell that has the project's commands and no credentials of its own."""
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"

    async def paste(text, program=("sh", "-ec"), **variables):
        env = environment(PATH=path, NIGHTDESK_DATA_DIR=tmp_path, **variables)
        options = {"cwd": tmp_path, "env": env, "input": "", "capture_output": True, "text": True}
        finished = await asyncio.to_thread(subprocess.run, [*program, text], **options)
        assert finished.returncode == 0, finished.stderr

    return paste


@pytest.fixture
async def connect(visit, cast):
    """The Connect tab of an agent that was just made."""
    page = await visit(cast.owner, "/w/default/agents")
    await button(page, "New agent").click()
    await submit(dialog(page), "Create agent", {"Name": AWKWARD_NAME})
    await expect(button(page, "Copy token")).to_be_visible()
    return page


async def reports(cast):
    nodes = (await cast.workspace("reports { nodes { title agent { name } } }"))["nodes"]
    return [(report["title"], report["agent"]["name"]) for report in nodes]


async def test_both_mcp_set_ups_reach_the_tools(connect, cast, http):
    server = json.loads(await copied(connect, "Any other MCP client"))["mcpServers"]["nightdesk"]
    command = shlex.split((await copied(connect, "Claude Code")).replace("\\\n", ""))
    header = f"Authorization: {server['headers']['Authorization']}"
    assert command[:6] == ["claude", "mcp", "add", "--transport", "http", "nightdesk"]
    assert command[6:] == [server["url"], "--header", header]

    agent = Caller(http, headers=server["headers"])
    assert server["url"] == f"{agent.url}/mcp"
    await agent.tool("platform_submit_report", title="Hi", content="Hi", report_type="standup", status="ok")
    assert await reports(cast) == [("Hi", AWKWARD_NAME)]


async def test_the_python_set_up_works_as_pasted(connect, cast, paste):
    await connect.get_by_role("link", name="Python").click()
    await paste(await copied(connect, "Submit a report from Python"), (sys.executable, "-c"))
    assert await reports(cast) == [("Hello from Python", AWKWARD_NAME)]


@pytest.mark.skipif(not shutil.which("curl"), reason="curl is not installed")
async def test_the_curl_set_up_works_as_pasted(connect, cast, paste):
    await connect.get_by_role("link", name="GraphQL").click()
    await paste(await copied(connect, "Submit a report with curl"))
    assert await reports(cast) == [("Hello from curl", AWKWARD_NAME)]


async def test_the_command_line_set_up_works_as_pasted(connect, cast, paste, tmp_path):
    (tmp_path / "report.md").write_text("# From a file\n\nAll is well.")
    await connect.get_by_role("link", name="Command line").click()
    names = [
        "Point the command at this desk",
        "Record any command as a run",
        "Submit a file as a report",
        "File an issue",
    ]
    await paste("\n".join([await copied(connect, name) for name in names]))

    assert ("From a file", AWKWARD_NAME) in await reports(cast)
    await go(connect, "Runs")
    await expect(row(connect, "Hello from the night shift")).to_contain_text(AWKWARD_NAME)
    await go(connect, "Inbox")
    await expect(row(connect, "The search tool times out")).to_contain_text(AWKWARD_NAME)


async def test_the_command_of_an_empty_list_fills_that_list(visit, cast, paste):
    await cast.owner.do("workspaceCreate", name="Second")
    page = await visit(cast.owner, "/w/second/runs")
    command = await copied(page, "command")
    await paste(command, NIGHTDESK_URL=cast.owner.url, NIGHTDESK_TOKEN=cast.owner.token)
    await expect(row(page, "my-agent").get_by_role("img", name="Succeeded")).to_be_visible()


async def test_an_agents_token_is_shown_once_and_ends_when_it_retires(connect, http):
    agent = Caller(http, await copied(connect, "token"))
    await connect.get_by_role("link", name="Overview").click()
    await expect(heading(connect, "Waiting for its first report")).to_be_visible()
    await connect.go_back()
    await expect(row(connect, "First token")).to_be_visible()
    assert agent.token not in await connect.content()

    await button(connect, "Retire").click()
    await button(dialog(connect), "Retire").click()
    await button(connect, "Restore").click()
    assert (await agent.error("{ workspaces { id } }"))[0] == "UNAUTHENTICATED"

    await button(connect, "Create a token").click()
    await Caller(http, await copied(connect, "token")).submit(title="Back at work")
    await button(connect, "Edit").click()
    await submit(dialog(connect), "Save", {"Name": "Owl"})
    await expect(dialog(connect)).to_have_count(0)
    await go(connect, "Reports")
    await expect(row(connect, "Back at work")).to_contain_text("Owl")


@pytest.mark.parametrize(
    ("path", "action"), [("/settings/account", "New API token"), ("/w/default/settings", "New key")]
)
async def test_a_token_works_until_it_is_revoked(visit, cast, http, path, action):
    page = await visit(cast.owner, path)
    await button(page, action).click()
    await submit(dialog(page), "Create", {"What it is for": "Nightly build"})
    holder = Caller(http, await copied(page, "token"))
    await button(page, "Done").click()
    await expect(row(page, "Nightly build")).to_contain_text(holder.token[-4:])
    assert holder.token not in await page.content()
    assert await holder.query("{ workspaces { slug } }") == [{"slug": "default"}]

    await button(row(page, "Nightly build"), "Revoke").click()
    await button(dialog(page), "Revoke").click()
    await expect(row(page, "Nightly build")).to_have_count(0)
    assert (await holder.error("{ workspaces { slug } }"))[0] == "UNAUTHENTICATED"
