"""The Overview as runs pile up, and a saved file's way to an open page: `python -m tests.benchmarks.health`.

It needs the built web app, and `chromium` on PATH or Playwright's own.
"""

import shutil
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

from playwright.sync_api import sync_playwright

from tests.benchmarks.documents import operation
from tests.benchmarks.harness import bench, timed
from tests.benchmarks.history import Shape, desk_with
from tests.benchmarks.scan import write_definitions
from tests.support.server import NIGHTDESK, environment, eventually

# All within the 30 days, which is the hardest case.
SMALL, LARGE = (Shape(agents=50, runs=runs, items=0, days=29) for runs in (10_000, 1_000_000))
SAVES = 10


def overview_as_runs_pile_up():
    views = {
        "the Overview": (operation("Overview"), {}),
        "its table of runs": (operation("Runners"), {"timed": True}),
    }
    times = {}
    for shape in SMALL, LARGE:
        with desk_with(shape) as desk:
            total = desk.admin.graphql('{ workspace(slug: "default") { runs { totalCount } } }')
            assert total["runs"]["totalCount"] == shape.runs
            for name, (query, more) in views.items():
                times[name, shape] = timed(
                    f"{name}, over {shape.runs:,} runs",
                    lambda _, query=query, more=more: desk.admin.graphql(query, slug="default", **more),
                    rounds=15,
                )
    for name in views:
        print(f"{name}: {times[name, LARGE] / times[name, SMALL]:.1f}x for 100x the runs (goal: at most 10x)")


def a_saved_file_in_an_open_page(desk, page, count):
    create = "mutation($name: String!) { workspaceCreate(input: {name: $name}) { workspace { slug } } }"
    slug = desk.admin.graphql(create, name=f"Folder of {count}")["workspace"]["slug"]
    find = """query($slug: String!) {
      workspace(slug: $slug) { healthItems(filter: {search: "item-0.md"}) { nodes { viewUrl } } } }"""
    env = environment(NIGHTDESK_URL=desk.server.url, NIGHTDESK_TOKEN=desk.server.token)
    with tempfile.TemporaryDirectory() as folder:
        write_definitions(Path(folder), count)
        file = Path(folder, ".claude/agents/item-0.md")
        command = [*NIGHTDESK, "sync", folder, "--watch", "--workspace", slug]
        with subprocess.Popen(command, env=env, stdout=subprocess.DEVNULL) as watcher:
            try:
                [item] = eventually(lambda: desk.admin.graphql(find, slug=slug)["healthItems"]["nodes"])
                page.goto(item["viewUrl"])
                page.wait_for_selector("pre code")
                times = [_save(page, file, f"Edit number {number}.") for number in range(SAVES)]
            finally:
                watcher.terminate()
    figures = f"median {statistics.median(times):.0f} ms, slowest {max(times):.0f} ms"
    print(f"a saved file shows in the open page, among {count:,} definitions: {figures} (goal: 1,000 ms)")


def _save(page, file, words):
    page.wait_for_timeout(700)
    start = time.perf_counter()
    file.write_text(f"{file.read_text()}\n{words}\n")
    page.wait_for_function("(words) => document.querySelector('pre').textContent.includes(words)", arg=words)
    return (time.perf_counter() - start) * 1000


def main():
    with bench() as desk, sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page(bypass_csp=True)
        page.goto(desk.server.sign_in_link)
        for count in 100, 1000:
            a_saved_file_in_an_open_page(desk, page, count)
    overview_as_runs_pile_up()


if __name__ == "__main__":
    main()
