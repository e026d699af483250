"""The Overview as runs pile up, and a saved file's way to an open page: `python -m tests.benchmarks.health`.

It needs the built web app, and `chromium` on PATH or Playwright's own.
"""

import asyncio
import re
import shutil
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

import asyncpg
from playwright.sync_api import sync_playwright

from tests.benchmarks.harness import bench, timed
from tests.benchmarks.scan import write_definitions
from tests.support.server import NIGHTDESK, environment, eventually
from tests.support.web import WEB

AGENTS, SMALL, LARGE = 50, 10_000, 1_000_000
SAVES = 10

# All within the 30 days, which is the hardest case. Half name one of 20 workflows, and one in 12 fails.
RUNS = """
INSERT INTO runs (id, created_at, workspace_id, agent_id, status, workflow, started_at, finished_at,
  duration_ms, failed_step, cost_usd, step_count, transcript_characters)
SELECT 'run_' || lpad(n::text, 22, '0'), at, '{workspace}', (ARRAY{agents})[1 + n % {count}],
  CASE WHEN dice < .08 THEN 'FAILED' WHEN dice < .1 THEN 'STOPPED' ELSE 'SUCCEEDED' END,
  CASE WHEN random() < .5 THEN 'flow-' || n % {count} % 20 END, at, at, random() * 300000,
  CASE WHEN dice < .08 THEN 'step-' || floor(random() * 3) END, random(), 0, 0
FROM (SELECT n, now() - interval '29 days' * ({last} - n) / ({last} - {first}) AS at, random() AS dice
  FROM generate_series({first}, {last}) n) runs"""
# Every run has its report, and one in a hundred is graded.
REPORTS = """
INSERT INTO reports (id, created_at, workspace_id, agent_id, type, status, title, file_path, file_size,
  metrics, automatic, grade)
SELECT 'rep' || substr(id, 4), started_at, workspace_id, agent_id, 'STANDUP', 'OK', 'Run', id, 0, '{{}}',
  true, CASE WHEN random() < .01 THEN 4 END
FROM runs WHERE id >= 'run_' || lpad('{first}', 22, '0')"""


def operation(name):
    """The web app's own operation, with the fragments that it spreads."""
    sources = "".join(file.read_text() for file in (WEB / "src/features").rglob("*.ts*"))
    parts = dict(reversed(part) for part in re.findall(r"`\s*((?:query|fragment) (\w+)[^`]*)`", sources))
    names = [name]
    for each in names:
        names += (spread for spread in re.findall(r"\.\.\.(\w+)", parts[each]) if spread not in names)
    return "\n".join(parts[each] for each in names)


async def load(database_url, **values):
    """Keys and indexes are made again after the rows are in, which is several times faster."""
    db = await asyncpg.connect(database_url)
    tables = "('runs'::regclass, 'reports'::regclass)"
    indexes = await db.fetch(
        "SELECT indexrelid::regclass::text, pg_get_indexdef(indexrelid) FROM pg_index "
        f"WHERE indrelid IN {tables} AND NOT indisunique"
    )
    keys = f"SELECT conrelid::regclass::text, conname FROM pg_constraint WHERE conrelid IN {tables}"
    for table, key in await db.fetch(f"{keys} AND contype = 'f'"):
        await db.execute(f"ALTER TABLE {table} DROP CONSTRAINT {key}")
    for name, _ in indexes:
        await db.execute(f"DROP INDEX {name}")
    await db.execute("SET maintenance_work_mem = '256MB'")
    for statement in RUNS.format(**values), REPORTS.format(**values), *(made for _, made in indexes):
        await db.execute(statement)
    await db.execute("ANALYZE")
    await db.close()


def overview_as_runs_pile_up(desk):
    agents = [desk.agent(f"Agent {number}").id for number in range(AGENTS)]
    views = {
        "the Overview": (operation("Overview"), {}),
        "its table of runs": (operation("Runners"), {"timed": True}),
    }
    times = {}
    for first, last in (1, SMALL), (SMALL + 1, LARGE):
        where = {"workspace": desk.workspace_id, "agents": agents, "count": AGENTS}
        asyncio.run(load(desk.database_url, first=first, last=last, **where))
        counted = desk.admin.graphql('{ workspace(slug: "default") { health { runs { count } } } }')
        assert counted["health"]["runs"]["count"] == last
        for name, (query, more) in views.items():
            times[name, last] = timed(
                f"{name}, over {last:,} runs",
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
    with bench() as desk:
        with sync_playwright() as playwright:
            page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page(
                bypass_csp=True
            )
            page.goto(desk.server.sign_in_link)
            for count in 100, 1000:
                a_saved_file_in_an_open_page(desk, page, count)
        overview_as_runs_pile_up(desk)


if __name__ == "__main__":
    main()
