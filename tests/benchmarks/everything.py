"""Times every operation on a small workspace and a large one: `python -m tests.benchmarks.everything`.

The calls are the access tests' own, one for each field, tool and route, and the web app's own queries. With
them go its screens in a browser, the commands, and the worker's sweeps. A time is the best of three rounds,
or of as many as the call can be repeated. The first run of a day loads the workspaces: see `history.py`.
"""

import argparse
import asyncio
import json
import re
import shutil
import subprocess
import tempfile
import time
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from urllib.parse import urljoin

import httpx2
import psutil
from mcp.types import CallToolResult
from playwright.async_api import async_playwright

from nightdesk.app import open_desk
from nightdesk.infra.embedded import running_valkey
from nightdesk.worker import HANDLERS, PERIODS
from tests.api.access import cases_studio
from tests.api.access.matrix import CALLERS, OK
from tests.api.access.test_matrix import CASES
from tests.benchmarks.documents import queries
from tests.benchmarks.history import FOLDER, LARGE, SMALL, callers_of, desk_with, files_of
from tests.definitions.folders import write
from tests.support.caller import Caller
from tests.support.server import NIGHTDESK, Server, environment

ROUNDS, SHOWN, IDLE_SECONDS = 3, 25, 10
# A call that takes this long is not repeated.
LONG_SECONDS = 2
# These take away what others need, so they come last, and in this order.
LAST = [
    *("Mutation.agentUpdate", "Mutation.agentRetire", "Mutation.chatClear", "Mutation.sessionStart"),
    *("Mutation.passwordChange", "Mutation.sessionEnd", "Mutation.operatorRemove", "Mutation.memberRemove"),
    "Mutation.workspaceDelete",
]
# Else the first who may, of the agent and then the people. The owner has a password by then.
CALLED_BY = {"Mutation.passwordChange": "operator"}
# The filters that people choose, beside each query as its screen first asks it.
CHOICES = {
    "Reports": [
        {"filter": {"graded": False, "status": "CRITICAL"}},
        {"filter": {"search": "zone3"}, "search": "zone3", "searching": True},
    ],
    "Runs": [{"filter": {"status": "FAILED"}}, {"filter": {"agentId": "AGENT", "status": "TIMED_OUT"}}],
    "Issues": [{"status": "OPEN"}, {"status": "RESOLVED"}],
    "Items": [{"kind": "SKILL"}, {"filter": {"search": "skill-7"}}],
    "ReportStats": [{"period": "MONTH"}, {"agentId": "AGENT"}],
    "Workflows": [{"name": "workflow-0"}],
}
# Those that start with no slash are the workspace's.
SCREENS = """/inbox /settings/organisation /settings/account /settings/models /explorer settings
settings/alerts reports reports/{report} runs runs/{run} issues?status=all issues/{issue} chat agents
agents/sentinel agents/sentinel/routine agents?show=workflows agents?show=workflows&name=workflow-0
activity activity/feed activity/statistics activity/routines studio studio/agents studio/skills
studio/items/{healthItem} studio/items/{healthItem}/history studio/items/{healthItem}/changes
studio/items/{healthItem}/signals"""
# A long list keeps a placeholder below its end, which is out of sight.
SETTLED = """document.querySelector("h1") && [...document.querySelectorAll("[role=progressbar]")]
  .every((placeholder) => placeholder.getBoundingClientRect().top > innerHeight)"""


def cpu_seconds():
    """Of the server, PostgreSQL, the browser and the commands."""
    me = psutil.Process()
    total = sum(me.cpu_times()[2:4])
    for process in me.children(recursive=True):
        with suppress(psutil.NoSuchProcess):
            total += sum(process.cpu_times()[:4])
    return total


class Stopwatch:
    def __init__(self, clock, only):
        self.clock, self.wants, self.times = clock, re.compile(only).search, {}
        self.failed = []

    async def time(self, name, call, prepare=None, rounds=ROUNDS):
        """A call that fails is told at once, and costs none of the other times."""
        try:
            await self._time(name, call, prepare, rounds)
        except Exception as error:
            self.failed.append(name)
            print(f"FAILED {name}: {error!r:.500}", flush=True)

    async def _time(self, name, call, prepare, rounds):
        """`call` says whether it succeeded. Only its first round must: a thing can be deleted once."""
        times = []
        while self.wants(name) and len(times) < rounds and sum(times) < LONG_SECONDS:
            arguments = [await prepare()] if prepare else []
            began = self.clock()
            outcome = await call(*arguments)
            if outcome != OK:
                assert times, outcome
                break
            times.append(self.clock() - began)
            self.times[name] = min(times) * 1000


class LeanCaller(Caller):
    async def tool(self, name, /, **arguments):
        """One request, where the SDK's client would add its handshake to the time."""
        call = {"jsonrpc": "2.0", "id": 1, "method": "tools/call"}
        headers = self.headers | {"accept": "application/json, text/event-stream"}
        call["params"] = {"name": name, "arguments": arguments}
        reply = await self.http.post("/mcp", json=call, headers=headers)
        return CallToolResult.model_validate(reply.json()["result"])


async def time_sweeps(watch, desk):
    folder = desk.server.data_dir
    with running_valkey(folder) as redis_url:
        async with open_desk(database_url=desk.database_url, redis_url=redis_url, data_dir=folder) as inside:

            async def sweep(kind):
                await inside.transact(HANDLERS[kind])
                return OK

            for kind in PERIODS:
                await watch.time(f"Sweep {kind}", partial(sweep, kind))
    if watch.wants(name := "Idle, CPU time a second"):
        before = cpu_seconds()
        await asyncio.sleep(IDLE_SECONDS)
        watch.times[name] = (cpu_seconds() - before) / IDLE_SECONDS * 1000


async def things_of(cast):
    """By the field that finds it, the id of one thing of each kind. Most are the busiest agent's."""
    run_id, run = await cast.agent.start()
    found = await cast.workspace('healthItems(kind: AGENT, filter: {search: "sentinel.md"}) { nodes { id } }')
    item_id = found["nodes"][0]["id"]
    return {
        "run": run_id,
        "report": (await run.submit(metrics={"errors": 1}))["id"],
        "issue": (await run.file())["id"],
        "healthItem": item_id,
        "edit": (await cases_studio.edit(cast))["id"],
        "coachConversation": (await cast.owner.do("coachStart", "conversation { id }", itemId=item_id))["id"],
    }


async def time_documents(watch, cast, things):
    required = {
        "slug": "default",
        "handle": cast.agent.handle,
        "agentId": cast.agent.id,
        "runId": things["run"],
        "input": {"itemId": things["healthItem"], "request": "Fix it"},
        **{"search": "check", "searching": False, "secret": "unknown", "schedule": "daily"},
        **{"name": "workflow-0", "afterSeq": 0, "first": 50, "seqs": [0], "timed": True},
    }

    async def ask(document, variables):
        return (await cast.owner.browser.post(document, **variables)).json().get("errors", OK)

    for name, document in queries().items():
        by_id = re.search(r"(\w+)\(id: \$id", document)
        known = required | ({"id": things[by_id[1]]} if by_id else {})
        variables = {key: known.get(key) for key in re.findall(r"\$(\w+): [\w\[\]!]+!(?!\])", document)}
        for choice in [{}, *CHOICES.get(name, [])]:
            chosen = json.loads(json.dumps(choice).replace('"AGENT"', f'"{cast.agent.id}"'))
            label = " ".join(re.findall(r"[\w-]+", str(choice)))
            await watch.time(f"Web {name} {label}".strip(), partial(ask, document, variables | chosen))


async def time_screens(watch, desk, things):
    named = {f"Screen {page}": urljoin("/w/default/", page.format(**things)) for page in SCREENS.split()}
    if not any(map(watch.wants, named)):
        return
    async with async_playwright() as playwright:
        browser = await playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = await browser.new_page(bypass_csp=True, locale="en")
        page.set_default_timeout(120_000)
        await page.goto(desk.server.sign_in_link)

        async def show(path):
            await page.goto(desk.server.url + path)
            await page.wait_for_function(SETTLED)
            return OK

        for name, path in named.items():
            await watch.time(name, partial(show, path), rounds=2)
        await browser.close()


async def time_commands(watch, desk, shape, *, with_backups):
    """`serve` and `worker` are the start, and `calibrate` is its mutation and then a model's time."""
    watch.times["Command serve"] = desk.started_in * 1000
    commands = [
        "run --agent sentinel -- true",
        "report notes.md --agent sentinel",
        "issue Full --agent sentinel",
    ]
    commands += ["import results.json", "flush", f"scan {FOLDER}", f"sync {FOLDER}", "doctor"]
    commands += [f"reset-password {desk.cast.outsider.handle}"]
    commands += ["backup all.zip", "restore all.zip --data-dir restored"] if with_backups else []
    results = {"version": 3, "timestamp": "2026-05-04T12:00:00Z", "stats": {"successes": 3, "failures": 1}}
    with tempfile.TemporaryDirectory() as folder:
        evaluated = json.dumps({"results": results, "config": {"description": "eval-0"}})
        write(Path(folder), {"notes.md": "All is well.", "results.json": evaluated})
        write(Path(folder, FOLDER), files_of(shape))

        async def run(words):
            env = environment(NIGHTDESK_DATA_DIR=desk.server.data_dir)
            done = subprocess.run([*NIGHTDESK, *words], cwd=folder, env=env, capture_output=True)
            said = done.stdout + done.stderr
            # A backup rightly complains of the files that have rows and no bytes.
            return said if done.returncode and b"Missing from the" not in said else OK

        for words in map(str.split, commands):
            rounds = 1 if "all.zip" in words else 2
            await watch.time(f"Command {words[0]}", partial(run, words), rounds=rounds)


async def time_cases(watch, desk):
    cast = desk.cast

    def place(case):
        return LAST.index(case.name) if case.name in LAST else -1, case.name.startswith("Mutation")

    async def prepare(case):
        """Clears away the check and the file that an earlier case may have left."""
        await cast.agent.http.delete("/files/a.txt", headers=cast.agent.headers)
        if check := await cast.workspace("latestHealthCheck { id }"):
            await cast.owner.attempt("healthCheckStop", **check)
        return await case.prepare(cast)

    async def call(case, values):
        role = next(role for role in ("agent", *CALLERS) if case.expected[role] == OK)
        return await case.call(getattr(cast, CALLED_BY.get(case.name, role)), values)

    # With a worker, the jobs that one call leaves would be timed with the next.
    desk.server.stop()
    with Server(desk.server.data_dir, "--no-worker", port=desk.server.port):
        for case in sorted((case for case in CASES if OK in case.expected.values()), key=place):
            rounds = 1 if case.name in LAST else ROUNDS
            await watch.time(case.name, partial(call, case), partial(prepare, case), rounds)


async def measure(desk, shape, options):
    watch, cast = Stopwatch(cpu_seconds if options.cpu else time.perf_counter, options.only), desk.cast
    async with httpx2.AsyncClient(base_url=desk.server.url, timeout=600) as http:
        http.cookies.jar.set_cookie = lambda _: None
        for caller in callers_of(cast):
            caller.__class__, caller.http, caller.url = LeanCaller, http, desk.server.url
        await time_sweeps(watch, desk)
        things = await things_of(cast)
        await time_documents(watch, cast, things)
        await time_screens(watch, desk, things)
        await time_commands(watch, desk, shape, with_backups=options.backups)
        await time_cases(watch, desk)
    return watch


def print_table(title, names, small, large):
    print(f"\n{title:<66}{'small':>9}{'large':>9}{'times':>8}")
    for name in names:
        print(f"{name[:65]:<66}{small[name]:>9.1f}{large[name]:>9.1f}{growth(name, small, large):>8.1f}")


def growth(name, small, large):
    return large[name] / max(small[name], 1)


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition(":")[0])
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--runs", type=int, default=LARGE.runs, help="in the large workspace")
    parser.add_argument("--only", default="", help="a pattern for the names to time")
    parser.add_argument(
        "--cpu", action="store_true", help="CPU time, to the nearest 10 ms, for a busy machine"
    )
    parser.add_argument(
        "--backups", action="store_true", help="also back up and restore, which takes minutes"
    )
    options = parser.parse_args()
    watches = []
    for shape in replace(SMALL, seed=options.seed), replace(LARGE, seed=options.seed, runs=options.runs):
        with desk_with(shape) as desk:
            watches.append(asyncio.run(measure(desk, shape, options)))
    small, large = (watch.times for watch in watches)
    names = [name for name in large if name in small]
    print_table(f"All {len(names)}, in ms", names, small, large)
    print_table("The slowest", sorted(names, key=large.get, reverse=True)[:SHOWN], small, large)
    growing = sorted(names, key=lambda name: growth(name, small, large), reverse=True)
    print_table("Those that grow most", growing[:SHOWN], small, large)
    if failed := sorted({name for watch in watches for name in watch.failed}):
        raise SystemExit(f"Failed: {', '.join(failed)}")


if __name__ == "__main__":
    main()
