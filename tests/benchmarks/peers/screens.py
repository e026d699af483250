"""The rows that are measured in a real browser."""

import gzip
import json
import shutil
import statistics
import time
from contextlib import contextmanager
from typing import NamedTuple
from urllib.parse import urlsplit

from playwright.sync_api import sync_playwright

from tests.benchmarks.peers import work
from tests.benchmarks.peers.measures import new_issues

COLD_LOADS, ARRIVALS, PATIENCE_SECONDS = 3, 5, 180
# Long enough for a page to come to rest, and for the lists that Paperclip keeps for 2 seconds to expire.
REST_SECONDS = 4
# A peer's page may name other hosts, for fonts and the like.
LOOPBACK_ONLY = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
# Sets `seen` to the time at which the first frame with such a row was painted.
WATCH = """([selector, text]) => {
  window.seen = null;
  const observer = new MutationObserver(() => {
    if (![...document.querySelectorAll(selector)].some((row) => row.textContent.includes(text))) return;
    observer.disconnect();
    requestAnimationFrame(() => setTimeout(() => { window.seen = Date.now(); }));
  });
  observer.observe(document, { childList: true, subtree: true, characterData: true });
}"""
SCRIPTS = """() => performance.getEntriesByType("resource")
  .filter((entry) => /\\.m?js$/.test(entry.name) && performance.timeOrigin + entry.startTime <= seen)
  .map((entry) => entry.name)"""


class Script(NamedTuple):
    gzipped_kb: float
    is_served_compressed: bool


def cold_load(product):
    """The milliseconds from navigation, with an empty cache, to a painted row; and the script until then."""
    times = []
    with _chromium() as browser:
        # The first load warms the server and the browser's own processes.
        for _ in range(1 + COLD_LOADS):
            with _inbox(browser, product) as page:
                times.append(page.evaluate("seen - performance.timeOrigin"))
                addresses = set(page.evaluate(SCRIPTS))
    return statistics.median(times[1:]), _weigh(product.connect(), addresses)


def arrival(product):
    """The milliseconds from the start of an agent's call to its painted row, in an Inbox that is open."""
    times = []
    with _chromium() as browser, _inbox(browser, product) as page:
        for _ in range(1 + ARRIVALS):
            time.sleep(REST_SECONDS)
            number = next(new_issues)
            page.evaluate(WATCH, [product.inbox_row, work.issue(number)[0]])
            start = time.time() * 1000
            issue_id = product.file_by_tool(number)
            times.append(_seen(page) - start)
            product.resolve(issue_id)
    return statistics.median(times[1:])


def browser_version():
    with _chromium() as browser:
        return browser.version


@contextmanager
def _chromium():
    program = shutil.which("chromium") or shutil.which("chromium-browser")
    with (
        sync_playwright() as playwright,
        playwright.chromium.launch(executable_path=program, args=[LOOPBACK_ONLY]) as browser,
    ):
        yield browser


@contextmanager
def _inbox(browser, product):
    address, text, cookies = product.inbox(browser)
    with browser.new_context(locale="en-US") as context:
        context.add_cookies(cookies)
        context.add_init_script(f"({WATCH})({json.dumps([product.inbox_row, text])})")
        page = context.new_page()
        page.goto(address, wait_until="commit")
        _seen(page)
        yield page


def _seen(page):
    # Not `wait_for_function`, whose `eval` a page's content security policy may refuse.
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not (seen := page.evaluate("window.seen")):
        assert time.monotonic() < deadline, f"No such row appeared at {page.url}"
        time.sleep(0.25)
    return seen


def _weigh(connection, addresses):
    size, is_served_compressed = 0, True
    assert addresses
    for address in addresses:
        status, body = connection.send("GET", urlsplit(address).path, **{"accept-encoding": "gzip"})
        assert status == 200, address
        is_gzip = body.startswith(b"\x1f\x8b")
        size += len(body if is_gzip else gzip.compress(body))
        # Servers leave the smallest files as they are, since compressing them gains nothing.
        is_served_compressed &= is_gzip or len(body) < 2000
    return Script(size / 1000, is_served_compressed)
