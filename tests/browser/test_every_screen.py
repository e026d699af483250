import re

import pytest
from playwright.async_api import expect

from tests.browser.screen import button, dialog, field, heading
from tests.support.web import WEB, npm

MAX_INBOX_SCRIPT_BYTES = 150_000
RUN_AXE = """async (options) => (await axe.run(options)).violations.flatMap(({ id, nodes }) =>
  nodes.map(({ html, failureSummary }) => `${id}: ${html} ${failureSummary}`))"""
CONTENT = "# Top\n\n## Next\n\n[A link](https://example.com) and `code`.\n\n- [x] Done\n\n| A |\n|---|\n| 1 |"
WIDE, PHONE = {"width": 1280, "height": 720}, {"width": 360, "height": 740}


@pytest.fixture(scope="session")
def axe():
    npm("ls", "axe-core")
    return (WEB / "node_modules/axe-core/axe.min.js").read_text()


async def busy_paths(cast):
    """The address of each screen, with something on it in every colour."""
    run_id, run = await cast.agent.start(workflow="nightly")
    for severity in ("LOW", "MEDIUM", "HIGH"):
        issue = await run.file(summary=f"Of {severity} severity", severity=severity, toolName="search")
    await cast.owner.do("issueResolve", issueId=(await run.file())["id"], note="Freed some space.")
    for status in ("OK", "INFO", "WARNING", "CRITICAL"):
        report = await run.submit(title="Long " * 30, status=status, content=CONTENT, metrics={"pages": 3})
    await cast.owner.do("reportGrade", reportId=report["id"], grade=3)
    await run.do(
        "runFinish",
        runId=run_id,
        status="FAILED",
        error="The search gave 503.",
        steps=[{"kind": "TOOL", "name": "search", "failed": True, "input": "owls", "output": "503"}],
        findings=[{"severity": "WARNING", "description": "Search is slow."}],
        actions=[{"description": "Tried again", "result": "No better"}],
    )
    pages = ["reports", f"reports/{report['id']}", "runs", f"runs/{run_id}", "issues?status=all"]
    pages += [f"issues/{issue['id']}", "agents", "agents/sentinel", "agents/sentinel/connect", "settings"]
    await cast.colleague.file(summary="Of HIGH severity", toolName="search")
    await cast.agent.tool("post_message", content="@user may I **retry**?")
    pages += ["chat?seq=1", "settings/alerts"]
    await cast.agent.tool("post_message", content="@user or stop?")
    pages += ["activity", "activity/feed", "activity/statistics", f"reports/{report['id']}?view=changes"]
    await cast.owner.do(
        "routineSet", agentId=cast.agent.id, schedule="daily", metricBounds=[{"name": "rows"}]
    )
    pages += ["activity/routines", "agents/sentinel/routine"]
    pages += ["agents?show=workflows", "agents?show=workflows&name=nightly"]
    others = [
        "/inbox",
        "/settings/organisation",
        "/settings/account",
        "/settings/models",
        "/explorer",
        "/nowhere",
    ]
    return [*(f"/w/default/{page}" for page in pages), *others]


async def faults_of(page, axe):
    """What is wrong with the screen: wide and light, then on a phone in the dark."""
    await expect(page.locator("h1").first).to_be_visible()
    await expect(page.get_by_role("progressbar")).to_have_count(0)
    await page.evaluate(axe)
    faults = []
    for viewport, scheme in ((WIDE, "light"), (PHONE, "dark")):
        await page.set_viewport_size(viewport)
        await page.emulate_media(color_scheme=scheme)
        faults += await page.evaluate(RUN_AXE, {"resultTypes": ["violations"]})
        if await page.evaluate("document.documentElement.scrollWidth > innerWidth"):
            faults.append(f"wider than {viewport['width']}")
    return faults


async def test_every_screen_is_accessible_and_fits(visit, cast, axe):
    paths = await busy_paths(cast)
    page = await visit(cast.owner)
    faults = {}
    for path in paths:
        await page.goto(path)
        faults[path] = await faults_of(page, axe)

    await button(page, "Set a password").click()
    await expect(dialog(page)).to_be_visible()
    faults["a dialog"] = await faults_of(page, axe)
    await page.keyboard.press("Escape")
    await page.keyboard.press("Control+k")
    faults["the palette"] = await faults_of(page, axe)
    await page.context.clear_cookies()
    for path in ("/sign-in?expired", await cast.owner.do("invitationCreate", "url")):
        await page.goto(path)
        faults[path] = await faults_of(page, axe)

    assert {path: found for path, found in faults.items() if found} == {}


async def test_the_inbox_loads_little_script(visit, cast):
    page = await visit(cast.owner)
    await expect(heading(page, "Nothing needs you")).to_be_visible()
    loaded = await page.evaluate("performance.getEntriesByType('resource').map((entry) => entry.toJSON())")
    sizes = [entry["encodedBodySize"] for entry in loaded if entry["name"].endswith(".js")]
    assert 0 < sum(sizes) <= MAX_INBOX_SCRIPT_BYTES


async def test_a_chosen_theme_applies_before_the_app_loads(visit, cast):
    page = await visit(cast.owner, "/settings/account", color_scheme="light")
    await field(page, "Theme").select_option(label="Dark")
    await page.route("**/assets/*.js", lambda route: route.abort())
    await page.reload()
    await expect(page.locator("html")).to_have_css("color-scheme", "dark")


async def test_the_explorer_runs_operations_and_documents_the_schema(visit, cast):
    page = await visit(cast.owner, "/graphql")
    operation, result = (page.get_by_role("textbox", name=name) for name in ("Operation", "Result"))
    await button(page, "Run").click()
    await expect(result).to_have_value(re.compile(cast.owner.handle))

    await operation.fill("subscription { inbox { issueCount } }")
    await operation.press("Control+Enter")
    await expect(result).not_to_have_value(re.compile(cast.owner.handle))
    await cast.agent.file()
    await expect(result).to_have_value(re.compile('"issueCount": 1'))

    await field(page, "Search types and fields").fill("reportGrade")
    await page.get_by_role("link", name="ReportGradeInput", exact=True).click()
    await expect(page.get_by_role("region", name="Schema")).to_contain_text("grade: Int!")
