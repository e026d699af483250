"""Takes the README's pictures of `serve --demo`: `uv run python -m scripts.screenshots`."""

import secrets
import shutil
import tempfile
from pathlib import Path

from playwright.sync_api import Page, sync_playwright

from tests.support.server import Server

FOLDER = Path(__file__).parents[1] / "docs" / "images"


def save(page: Page, name: str) -> None:
    page.wait_for_load_state("networkidle")
    page.screenshot(path=FOLDER / f"{name}.png", animations="disabled")


def tour(page: Page, sign_in_link: str) -> None:
    page.goto(sign_in_link)
    # Until there is a password, a banner asks for one.
    page.get_by_role("button", name="Set a password").click()
    page.get_by_label("New password", exact=True).fill(secrets.token_hex())
    page.get_by_role("button", name="Save password").click()
    page.get_by_text("Password saved").wait_for()

    page.goto("/inbox")
    page.get_by_role("button", name="Mark as resolved").first.wait_for()
    save(page, "inbox")

    page.goto("/w/demo/reports")
    page.get_by_role("link", name="Checkout latency this week").first.click()
    page.get_by_role("img", name="95th percentile").wait_for()
    save(page, "report")

    page.goto("/w/demo/studio")
    page.get_by_role("heading", name="Attention").wait_for()
    save(page, "health")


if __name__ == "__main__":
    with (
        tempfile.TemporaryDirectory() as data,
        Server(data, "--demo") as server,
        sync_playwright() as playwright,
    ):
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        size = {"width": 1280, "height": 760}
        page = browser.new_page(base_url=server.url, viewport=size, locale="en-US", reduced_motion="reduce")
        page.set_default_timeout(120_000)
        tour(page, server.sign_in_link)
