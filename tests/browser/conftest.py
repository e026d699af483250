"""A real Chromium against a real server. Every test fails on a console error or a CSP violation."""

import os
import shutil
from pathlib import Path

import pytest
from playwright.async_api import async_playwright, expect

from nightdesk.api.http.spa import BUNDLE
from tests.support.caller import PATIENCE_SECONDS
from tests.support.web import WEB, npm

# Chromium logs each request that finds no server, which some tests bring about.
NO_SERVER = ("net::ERR_CONNECTION_", "net::ERR_EMPTY_RESPONSE", "net::ERR_FAILED", "WebSocket connection to")
# A proxy answers for a server that is down.
NO_SERVER += ("502 (Bad Gateway)",)
REPORT_VIOLATIONS = """
document.addEventListener("securitypolicyviolation", (event) =>
  console.error(`CSP: ${event.violatedDirective} blocked ${event.blockedURI}`))
"""

expect.set_options(timeout=PATIENCE_SECONDS * 1000)


@pytest.fixture(scope="session")
def bundle():
    """Builds the SPA, unless the one in place is newer than its sources."""
    index = BUNDLE / "index.html"
    sources = [WEB / "index.html", *(WEB / "src").rglob("*"), *(WEB / "public").rglob("*")]
    if not index.exists() or index.stat().st_mtime < max(source.stat().st_mtime for source in sources):
        npm("run", "build")


@pytest.fixture(scope="session")
def axe():
    npm("ls", "axe-core")
    return (WEB / "node_modules/axe-core/axe.min.js").read_text()


@pytest.fixture(scope="session")
async def browser(request):
    async with async_playwright() as playwright:
        candidates = ["chromium", "chromium-browser", playwright.chromium.executable_path]
        program = next(filter(None, map(shutil.which, candidates)), None)
        if program is None:
            stop = pytest.fail if os.environ.get("CI") else pytest.skip
            stop("No Chromium: put one on PATH, or run `uv run playwright install --with-deps chromium`")
        request.getfixturevalue("bundle")
        browser = await playwright.chromium.launch(executable_path=Path(program))
        yield browser
        await browser.close()


@pytest.fixture
async def visit(browser):
    """`await visit(caller, path)` opens a page in a browser of its own, with the caller's cookie if any."""
    contexts, problems = [], []

    def note(message):
        if message.type == "error" and not any(sign in message.text for sign in NO_SERVER):
            problems.append(message.text)

    async def visit(caller, path="/inbox", **options):
        options = {"locale": "en-US", "reduced_motion": "reduce"} | options
        context = await browser.new_context(base_url=caller.url, **options)
        contexts.append(context)
        context.set_default_timeout(PATIENCE_SECONDS * 1000)
        context.on("console", note)
        context.on("weberror", lambda error: problems.append(str(error.error)))
        await context.grant_permissions(["clipboard-read", "clipboard-write"])
        await context.add_init_script(REPORT_VIOLATIONS)
        if person := getattr(caller, "browser", None):
            name, _, value = person.headers["cookie"].partition("=")
            await context.add_cookies([{"name": name, "value": value, "url": caller.url}])
        page = await context.new_page()
        await page.goto(path)
        return page

    yield visit
    for context in contexts:
        await context.close()
    assert problems == []
