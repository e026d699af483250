"""1,000 subscriptions while agents file 50 issues a second: `python -m tests.benchmarks.fanout --minutes 10`.

Each of 100 operators has four tabs, with the subscriptions that the web app opens: in every tab the badge and
the hints for its lists, and in two of them the Inbox itself. Each has read the chat to a different point, so
no two Inboxes are the same. An issue is resolved a second after it is filed, which keeps about 50 open.

A delay runs from when an agent's call was due until an Inbox has that issue, so a server that falls behind
is charged for it. The lone subscriber is one Inbox under the same stream of issues.
"""

import argparse
import asyncio
import json
import re
import statistics
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import AsyncExitStack
from itertools import accumulate

import psutil
import uvloop
import websockets
from sqlalchemy import insert

from nightdesk.app import open_desk
from nightdesk.domain.access.models import MemberRole, OperatorRole, Workspace
from nightdesk.domain.chat.models import ReadCursor
from nightdesk.domain.people.accounts import add_user
from nightdesk.domain.people.organisations import admit
from nightdesk.domain.people.sessions import start_session
from nightdesk.domain.workspaces.roster import enrol
from nightdesk.infra.embedded import running_valkey
from tests.benchmarks.documents import operation
from tests.benchmarks.harness import bench
from tests.benchmarks.inbox import FILE, RESOLVE

OPERATORS, AGENTS, ISSUES_A_SECOND = 100, 10, 50
# How many of its issues each agent has open.
OPEN = 5
LONE_SECONDS, SETTLING_SECONDS, GOAL = 15, 10, 15
INBOX, BADGE, HINTS = "InboxChanges", "InboxCountChanges", "Changes"
TABS = [(HINTS, BADGE, INBOX)] * 2 + [(HINTS, BADGE)] * 2
ONLY_INBOXES = [(INBOX,)] * 10
# A message is not parsed until the end, because this shares the machine with the server.
NAME = re.compile(rb'"id": ?"(\w+)"')
NEWEST = re.compile(rb"Ticket (\d+)\.")


class Stream:
    """The issues of one trial, each due at its own time."""

    def __init__(self, first, seconds):
        self.numbers = range(first, first + round(seconds * ISSUES_A_SECOND))
        self.began = self.last_change = time.monotonic()
        self.delays = Counter()

    def due(self, number):
        return self.began + (number - self.numbers.start) / ISSUES_A_SECOND

    def file_and_resolve(self, agent, resolver, turn):
        for number in self.numbers[turn::AGENTS]:
            time.sleep(max(0, self.due(number) - time.monotonic()))
            # Digits alone would not tell two issues apart.
            tool = "".join(chr(ord("k") + int(digit)) for digit in str(number))
            detail = f"Ticket {number}. {'It gave no answer. ' * 10}"
            values = {"summary": f"The tool {tool} fails", "detail": detail, "kind": "API"}
            agent.open.append(agent.graphql(FILE, input=values)["issue"]["id"])
            if len(agent.open) > OPEN:
                self.last_change = time.monotonic()
                resolver.graphql(RESOLVE, id=agent.open.pop(0))

    def percentile(self, share):
        delays = sorted(self.delays)
        totals = accumulate(self.delays[delay] for delay in delays)
        wanted = share * self.delays.total()
        return next(delay for delay, total in zip(delays, totals, strict=True) if total >= wanted)


class Tab:
    def __init__(self, socket, session, names):
        self.socket, self.session, self.names = socket, session, names
        self.latest, self.heard_at, self.count = {}, {}, 0

    async def subscribe(self, workspace_id):
        await self.socket.send(json.dumps({"type": "connection_init"}))
        await self.socket.recv()
        for name in self.names:
            payload = {"query": operation(name), "variables": {"workspaceId": workspace_id}}
            await self.socket.send(json.dumps({"type": "subscribe", "id": name, "payload": payload}))
        while len(self.latest) < len(self.names):
            await self.hear()

    async def hear(self):
        message = await self.socket.recv(decode=False)
        name = NAME.search(message)[1].decode()
        self.latest[name], self.heard_at[name] = message, time.monotonic()
        self.count += 1
        return name, message

    async def follow(self, stream):
        unseen = stream.numbers.start
        while True:
            name, message = await self.hear()
            if name == INBOX:
                while unseen <= int(NEWEST.search(message)[1]):
                    stream.delays[round((self.heard_at[name] - stream.due(unseen)) * 1000)] += 1
                    unseen += 1

    def agrees_with(self, truth, stream):
        said = {name: json.loads(message)["payload"]["data"] for name, message in self.latest.items()}
        hinted = said.pop(HINTS, None)
        if hinted and not ("ISSUES" in hinted["changes"] and self.heard_at[HINTS] > stream.last_change):
            return False
        return all(state["inbox"] == truth[self.session][name] for name, state in said.items())


async def add_operators(desk):
    """Their sessions."""
    with running_valkey(desk.server.data_dir.parent) as redis_url:
        stores = {"database_url": desk.database_url, "redis_url": redis_url, "data_dir": desk.server.data_dir}
        async with open_desk(**stores) as inside, inside.write() as uow:
            workspace, sessions = await uow.db.get_one(Workspace, desk.workspace_id), []
            for number in range(OPERATORS):
                user = await add_user(uow, f"operator{number}")
                await admit(uow, workspace.organisation_id, user.id, MemberRole.MEMBER)
                await enrol(uow, workspace, user, OperatorRole.OPERATOR)
                await uow.db.execute(
                    insert(ReadCursor).values(workspace_id=workspace.id, user_id=user.id, seq=number)
                )
                sessions.append(start_session(uow, user).session)
    return sessions


def truth_of(desk, session):
    """What a query says now."""
    headers = {"cookie": f"nightdesk_session={session}", "authorization": ""}
    browser = desk.connect("")
    return {
        name: json.loads(browser.post("/graphql", json.dumps({"query": operation(read)}), **headers))["data"][
            "inbox"
        ]
        for name, read in ((INBOX, "Inbox"), (BADGE, "InboxCount"))
    }


async def trial(desk, agents, sessions, tabs_each, first, seconds):
    server = psutil.Process(desk.server.process.pid)
    async with AsyncExitStack() as stack:
        tabs = []
        for session in sessions:
            for names in tabs_each:
                connecting = websockets.connect(
                    f"ws://127.0.0.1:{desk.server.port}/graphql",
                    subprotocols=["graphql-transport-ws"],
                    additional_headers={"cookie": f"nightdesk_session={session}"},
                    ping_interval=None,
                    proxy=None,
                )
                tabs.append(Tab(await stack.enter_async_context(connecting), session, names))
                await tabs[-1].subscribe(desk.workspace_id)

        stream, cpu_before, memory = Stream(first, seconds), sum(server.cpu_times()[:2]), []
        following = [asyncio.create_task(tab.follow(stream)) for tab in tabs]
        threads = stack.enter_context(ThreadPoolExecutor(AGENTS))
        filing = [
            asyncio.wrap_future(
                threads.submit(stream.file_and_resolve, agent, desk.connect(desk.server.token), turn)
            )
            for turn, agent in enumerate(agents)
        ]
        while (await asyncio.wait(filing, timeout=seconds / 100))[1]:
            memory.append(server.memory_info().rss / 2**20)
        await asyncio.gather(*filing)
        took, cpu = time.monotonic() - stream.began, sum(server.cpu_times()[:2]) - cpu_before

        # Well short of the slow timer, which would hide a lost hint.
        truth = await asyncio.to_thread(lambda: {session: truth_of(desk, session) for session in sessions})
        deadline = time.monotonic() + SETTLING_SECONDS
        while behind := sum(not tab.agrees_with(truth, stream) for tab in tabs):
            assert time.monotonic() < deadline, f"{behind} tabs did not converge"
            await asyncio.sleep(0.2)
        assert not any(task.done() for task in following), "A subscription ended"
        for task in following:
            task.cancel()

    events = sum(tab.count for tab in tabs)
    print(
        f"{sum(len(tab.names) for tab in tabs):>5,} open, all converged: "
        f"delay median {stream.percentile(0.5)} ms, p95 {stream.percentile(0.95)} ms, "
        f"longest {max(stream.delays)} ms; {len(stream.numbers) / took:.1f} issues and "
        f"{events / took:,.0f} events a second, on {cpu / took:.0%} of a core",
        flush=True,
    )
    stream.kept_up = took < seconds + 1
    return stream, memory


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition(":")[0])
    parser.add_argument("--minutes", type=float, default=10)
    parser.add_argument("--only-inboxes", action="store_true", help="make every subscription a whole Inbox")
    options = parser.parse_args()
    with bench() as desk:
        agents = [desk.agent(f"Agent {number}") for number in range(AGENTS)]
        sessions = uvloop.run(add_operators(desk))
        for number in range(OPERATORS):
            agents[0].tool("post_message", content=f"@operator{number} may I go on?")
        for agent in agents:
            agent.open = []
        lone, _ = uvloop.run(trial(desk, agents, sessions[:1], [(INBOX,)], 0, LONE_SECONDS))
        tabs = ONLY_INBOXES if options.only_inboxes else TABS
        crowd, memory = uvloop.run(
            trial(desk, agents, sessions, tabs, lone.numbers.stop, options.minutes * 60)
        )
    ratio = crowd.percentile(0.95) / lone.percentile(0.95)
    verdict = "met" if ratio <= GOAL else "MISSED"
    if not (lone.kept_up and crowd.kept_up):
        verdict = f"MISSED, since the server did not keep up with {ISSUES_A_SECOND} issues a second"
    print(f"p95 delay: {ratio:.1f}x a lone subscriber's (goal: {GOAL}), {verdict}")
    fifths = [memory[len(memory) * n // 5 : len(memory) * (n + 1) // 5] for n in range(5)]
    print(
        "Memory in each fifth of the run:", ", ".join(f"{statistics.median(it):.1f}" for it in fifths), "MB"
    )


if __name__ == "__main__":
    main()
