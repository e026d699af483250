"""Nightdesk beside a bare Starlette and asyncpg handler: `python -m tests.benchmarks.floor`.

The handler has no SQL of its own to fall out of date. Nightdesk's statements and file writes are recorded
for a series of calls, and the handler repeats them, with their values, on a copy of the same database.
"""

import json
import pickle
import random
import statistics
import sys
import tempfile
import time
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import NamedTuple

from nightdesk.infra.embedded import postgres, valkey
from tests.benchmarks.harness import Bench, Connection, sql
from tests.benchmarks.loop import LIST, SUBMIT, prose
from tests.benchmarks.peers import work
from tests.benchmarks.peers.desk import FILE, NEWEST_ISSUES, RESOLVE_ALL
from tests.benchmarks.peers.launch import Peer, free_port
from tests.benchmarks.peers.table import machine
from tests.support.server import Server

GOAL, WARM_UP, ROUNDS, A_TURN = 3, 50, 300, 25
ROOT = Path(__file__).parents[3]
ALL_WAS_WRITTEN = f"""DO $$ BEGIN
  ASSERT (SELECT count(*) FROM reports) = {WARM_UP + ROUNDS};
  ASSERT (SELECT count(*) FROM issues) = {WARM_UP + ROUNDS};
END $$"""


class Call(NamedTuple):
    label: str | None
    """None for one that only prepares others."""
    token: str
    body: str


def series(desk):
    admin, agent, dice = desk.server.token, desk.agent("Sentinel").token, random.Random(1)
    numbers = range(WARM_UP + ROUNDS)

    def call(label, token, query, **variables):
        return Call(label, token, json.dumps({"query": query, "variables": variables}))

    for number in numbers:
        report = {"title": f"Check {number}", "content": prose(dice, 2000), "type": "STANDUP", "status": "OK"}
        yield call("Submit a report of 2 kB", agent, SUBMIT, input=report)
    for number in numbers:
        if number % work.OPEN_ISSUES == 0:
            yield call(None, admin, RESOLVE_ALL, id=desk.workspace_id)
        summary, detail = work.issue(number)
        yield call("File an issue", agent, FILE, input={"summary": summary, "detail": detail, "kind": "API"})
    for label, query in {
        "List the newest 50 reports": LIST,
        "List the newest 50 issues": NEWEST_ISSUES,
    }.items():
        yield from (call(label, admin, query) for _ in numbers)


def send(calls, port, path, first=0):
    """When each call began and ended. `path` is formatted with the call's number."""
    connections, times = {call.token: Connection(port, call.token) for call in calls}, []
    for number, call in enumerate(calls, first):
        start = time.monotonic()
        reply = connections[call.token].post(path.format(number), call.body)
        times.append((start, time.monotonic()))
        assert b'"errors"' not in reply and b'"userErrors":[{' not in reply.replace(b" ", b""), reply
        assert not (call.label or "").startswith("List") or _rows(json.loads(reply)) >= work.PAGE, reply
    return times


def recorded(tape, times):
    """What was done during each call."""
    steps = []
    with tape.open("rb") as file, suppress(EOFError):
        while True:
            steps.append(pickle.load(file))
    return [[step for at, *step in steps if start <= at <= end] for start, end in times]


def measure(folder, url, redis_url):
    def database(name):
        return url.replace("/nightdesk?", f"/{name}?")

    def nightdesk(name, *options, **how):
        env = {"NIGHTDESK_DATABASE_URL": database(name), "NIGHTDESK_REDIS_URL": redis_url}
        return Server(folder / "desk", *options, env=env, **how)

    with nightdesk("nightdesk") as server:
        calls = list(series(Bench(server, url)))
    sql(url, *(f"CREATE DATABASE {name} TEMPLATE nightdesk" for name in ("recorded", "bare")))

    # With no worker, whatever is done during a call is done for it.
    recorder = [sys.executable, "-m", "tests.benchmarks.floor.recorder", folder / "tape"]
    with nightdesk("recorded", "--no-worker", command=recorder, cwd=ROOT) as server:
        times = send(calls, server.port, "/graphql")
    steps = recorded(folder / "tape", times)
    (folder / "calls").write_bytes(pickle.dumps(steps))

    bare, ours, floor = Peer(free_port(), folder, {"PYTHONPATH": ROOT}), [], []
    try:
        bare.start(
            [sys.executable, "-m", "tests.benchmarks.floor.bare", folder, database("bare"), str(bare.port)],
            "/",
        )
        with nightdesk("nightdesk") as server:
            # By turns, so that both meet the machine in the same state.
            for first in range(0, len(calls), A_TURN):
                some = calls[first : first + A_TURN]
                ours += send(some, server.port, "/graphql")
                floor += send(some, bare.port, "/{}", first)
    finally:
        bare.stop()

    for name in ("nightdesk", "bare"):
        sql(database(name), ALL_WAS_WRITTEN)
    assert sum(path.is_file() for path in (folder / "files").rglob("*")) == WARM_UP + ROUNDS
    return calls, steps, ours, floor


def main():
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        calls, steps, *sides = measure(
            folder, *(stack.enter_context(of(folder)) for of in (postgres, valkey))
        )
    print("| Work | Statements | Nightdesk | The floor | Ratio | Goal | |\n|---|--:|--:|--:|--:|--:|---|")
    for label in dict.fromkeys(call.label for call in calls if call.label):
        numbers = [number for number, call in enumerate(calls) if call.label == label][WARM_UP:]
        ours, floor = (statistics.median(side[n][1] - side[n][0] for n in numbers) * 1000 for side in sides)
        statements = statistics.median_low(sum(way != "put" for way, _ in steps[n]) for n in numbers)
        verdict = "met" if ours <= GOAL * floor else "MISSED"
        figures = f"{statements} | {ours:.2f} ms | {floor:.2f} ms | {ours / floor:.2f}x"
        print(f"| {label} | {figures} | at most {GOAL}x | {verdict} |")
    print(f"\n{machine()}. Medians of {ROUNDS} calls. Statements include BEGIN and COMMIT.")


def _rows(reply):
    """The length of the list that a reply holds."""
    return len(reply) if isinstance(reply, list) else _rows(next(reversed(reply.values())))


if __name__ == "__main__":
    main()
