import re

import pytest
from playwright.async_api import expect

from tests.browser.audit import PHONE, WIDE, axe_faults, faults_of, is_too_wide, settled
from tests.browser.screen import button, dialog, field, heading, sidebar
from tests.support.definitions import Folders, agent
from tests.support.web import WEB

MAX_INBOX_SCRIPT_BYTES = 150_000
CONTENT = "# Top\n\n## Next\n\n[A link](https://example.com) and `code`.\n\n- [x] Done\n\n| A |\n|---|\n| 1 |"
# The buttons that open each kind of dialog. Every question before a deletion is one component.
DIALOGS = {
    "/inbox": ["Set a password", "Resolve with a note"],
    "/w/default/agents": ["New agent"],
    "/w/default/agents/sentinel": ["Edit", "Pause", "Retire"],
    "/w/default/studio": ["Re-check", "Judge settings"],
    "/w/default/settings": ["New key", "Delete workspace"],
    "/w/default/settings/alerts": ["Add a destination"],
    "/settings/models": ["Add a model", "Calibrate"],
    "/settings/organisation": ["Invite someone"],
}


@pytest.fixture
async def paths(cast, tmp_path, provider):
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
    await cast.owner.do("modelAdd", **provider.model())
    folders = Folders(cast, tmp_path)
    await folders.sync(agent("sentinel"))
    item = f"studio/items/{(await folders.items())['sentinel']['id']}"
    pages += ["studio", "studio/agents", item, f"{item}/edit", f"{item}/changes", f"{item}/history"]
    conversation = await cast.owner.do("coachStart", "conversation { id }", issueId=issue["id"])
    pages += [f"studio/investigation?coach={conversation['id']}&show=page"]
    pages += ["agents/sentinel/runs", "agents/sentinel/reports"]
    others = [
        "/inbox",
        "/settings/organisation",
        "/settings/account",
        "/settings/models",
        "/explorer",
        "/nowhere",
    ]
    return [*(f"/w/default/{page}" for page in pages), *others]


async def test_the_tour_visits_every_route(paths):
    source = (WEB / "src/app/Routes.tsx").read_text()
    named = dict(re.findall(r'(\w+): "(/.*?)"', (WEB / "src/lib/paths.ts").read_text()))
    routes = re.findall(r'<Route path=(?:"(.*?)"|{paths\.(\w+)}) component', source)
    assert len(routes) == source.count("component=") - source.count("component={NotFoundPage}")

    def is_visited(route):
        pattern = re.sub(r":\w+", "[^/]+", re.sub(r"/:\w+\?", "(/[^/]+)?", route))
        return any(re.fullmatch(pattern, path.partition("?")[0]) for path in paths)

    assert [route or name for route, name in routes if not is_visited(route or named[name])] == []


async def test_every_screen_is_accessible_and_fits(visit, cast, paths, axe):
    page = await visit(cast.owner)
    faults = {}
    for path in paths:
        await page.goto(path)
        faults[path] = await faults_of(page, axe)

    await page.context.clear_cookies()
    for path in ("/sign-in?expired", await cast.owner.do("invitationCreate", "url"), "/join/nothing"):
        await page.goto(path)
        faults[path] = await faults_of(page, axe)

    assert {path: found for path, found in faults.items() if found} == {}


@pytest.mark.usefixtures("paths")
async def test_every_dialog_is_accessible_and_gives_the_focus_back(visit, cast, axe):
    page = await visit(cast.owner)
    faults = {}

    async def audit(name):
        await expect(dialog(page)).to_be_visible()
        faults[name] = await faults_of(page, axe)
        await page.set_viewport_size(WIDE)
        await page.keyboard.press("Escape")
        await expect(dialog(page)).to_have_count(0)

    for path, names in DIALOGS.items():
        await page.goto(path)
        for name in names:
            opener = button(page, name).first
            await opener.press("Enter")
            await audit(name)
            await expect(opener).to_be_focused()
    for keys in ("?", "Control+k"):
        await page.keyboard.press(keys)
        await audit(keys)
    for menu, last in (("Organisation", "New organisation"), ("Workspace", "New workspace")):
        await sidebar(page).get_by_role("button", name=f"{menu}:").press("Enter")
        await expect(page.get_by_role("menuitem").first).to_be_focused()
        faults[menu] = await axe_faults(page, axe)
        await page.keyboard.press("ArrowUp")
        await page.keyboard.press("Enter")
        await expect(heading(page, last)).to_be_visible()
        await audit(last)
    await page.set_viewport_size(PHONE)
    await button(page, "Open the menu").press("Enter")
    await expect(dialog(page)).to_be_visible()
    faults["the drawer"] = await axe_faults(page, axe)

    assert {name: found for name, found in faults.items() if found} == {}


@pytest.mark.parametrize("language", ["es", "fr-CA"])
async def test_every_screen_fits_a_phone_in_longer_words(visit, cast, paths, language):
    page = await visit(cast.owner, locale=language, viewport=PHONE)
    too_wide = []
    for path in paths:
        await page.goto(path)
        await settled(page)
        if await is_too_wide(page):
            too_wide.append(path)
    assert too_wide == []


@pytest.mark.parametrize(("motion", "moves"), [("no-preference", True), ("reduce", False)])
async def test_nothing_moves_for_a_reader_who_asks(visit, cast, motion, moves):
    page = await visit(cast.owner, reduced_motion=motion)
    await settled(page)
    # An answer that never comes keeps the skeleton up.
    await page.route("**/graphql", lambda route: None)
    await sidebar(page).get_by_role("link", name="Runs").click()
    await page.keyboard.press("?")
    for part, duration in (("[role=progressbar]", "animation-duration"), ("dialog", "transition-duration")):
        check = expect(page.locator(part))
        await (check.not_to_have_css if moves else check.to_have_css)(duration, "0s")
    assert await page.evaluate("document.getAnimations().length > 0") == moves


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
