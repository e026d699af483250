"""Steady load, faults in a seeded order, and then the ledger against what the desk holds."""

import asyncio
import random
import re
from contextlib import AsyncExitStack, suppress

import httpx2

from tests.faults.faults import progress
from tests.faults.load import (
    INBOX,
    PROBLEMS,
    Load,
    Subscriber,
    by_command_line,
    by_graphql,
    by_health_checks,
    by_mcp,
    by_otlp,
    content_of,
)
from tests.support.caller import Caller, until
from tests.support.databases import sql
from tests.support.provider import Provider

REPORTS = """query($after: String) { workspace(slug: "default") { reports(first: 100, after: $after) {
  nodes { title automatic content attachments { downloadUrl } } pageInfo { hasNextPage endCursor } } } }"""
UNSETTLED = """
    SELECT id FROM jobs WHERE every IS NULL
    UNION ALL SELECT id FROM checks WHERE status = 'RUNNING'
    UNION ALL SELECT id FROM runs
    WHERE status = 'RUNNING' OR NOT EXISTS (SELECT FROM reports WHERE run_id = runs.id)
"""


async def trial(rig, faults, *, seed, writes=0, tell=lambda *_: None):
    """Returns the number of acknowledged writes, which is at least `writes`."""
    dice, load = random.Random(seed), Load(rig)
    async with AsyncExitStack() as stack:

        async def admin_at(url):
            http = httpx2.AsyncClient(base_url=url, timeout=60, trust_env=False)
            return Caller(await stack.enter_async_context(http), rig.token)

        admin = await admin_at(rig.url)
        workspace_id = (await admin.query('{ workspace(slug: "default") { id } }'))["id"]
        agents = {}
        for write in (by_graphql, by_mcp, by_otlp, by_command_line):
            token = await admin.do("agentCreate", "token", workspaceId=workspace_id, name=write.__name__)
            agents[write] = Caller(admin.http, token)
        await admin.do("modelAdd", **stack.enter_context(Provider()).model())
        (rig.folder / "definitions").mkdir()
        checking = by_health_checks(workspace_id, rig.folder / "definitions")
        subscribers = [Subscriber(await admin_at(api.url)) for api in rig.apis]

        async with asyncio.TaskGroup() as tasks:
            following = [tasks.create_task(each.keep_following()) for each in subscribers]
            writers = [
                tasks.create_task(load.keep_writing(agent, write, 1 if write is by_command_line else 0.02))
                for write, agent in agents.items()
            ]
            writers.append(tasks.create_task(load.keep_writing(admin, checking, 1)))
            for number, fault in enumerate(dice.sample(faults, len(faults)), 1):
                await progress(load, max(20, writes * number // len(faults) - load.writes))
                await asyncio.sleep(dice.random() / 4)
                await fault(rig, load, dice)
                tell(fault, load)
            await progress(load)
            load.stopping = True
            await until(lambda: all(writer.done() for writer in writers))
            await load.command(agents[by_command_line], "flush")
            with suppress(TimeoutError):
                await until(lambda: _is_settled(rig))
            assert sql(rig.database_url, UNSETTLED) == []

            fresh = await admin.query(f"{{ {INBOX} }}")
            await until(lambda: all(each.inbox == fresh for each in subscribers))
            for task in following:
                task.cancel()
        _check_rows(rig, load.ledger)
        await _check_files(admin, load.ledger)
    return load.writes


async def _is_settled(rig):
    await asyncio.sleep(0.5)
    return not await asyncio.to_thread(sql, rig.database_url, UNSETTLED)


def _check_rows(rig, ledger):
    def rows(statement, *arguments):
        return sorted(sql(rig.database_url, statement, *arguments))

    def each(kind, *expected):
        assert ledger[kind], f"No {kind} were written"
        return sorted((key, *expected) for key in ledger[kind])

    steps = "(SELECT count(*) FROM steps WHERE run_id = runs.id)"
    assert rows(f"SELECT workflow, status, {steps} FROM runs WHERE workflow ~ '^k[0-9]'") == each(
        "runs", "SUCCEEDED", 1
    )
    assert rows("SELECT substr(command, 6), status FROM runs WHERE command LIKE 'echo %'") == each(
        "commands", "SUCCEEDED"
    )
    traced = "SELECT trace_id, status, input_tokens FROM runs WHERE input_tokens IS NOT NULL"
    assert rows(traced) == each("traces", "SUCCEEDED", 2000)
    assert rows("SELECT content FROM messages WHERE content LIKE '@user k%'") == each("messages")
    assert rows("SELECT id FROM checks WHERE id = ANY($1)", ledger["checks"]) == each("checks")
    occurrences = "SELECT sum(occurrence_count) FROM issues WHERE summary = ANY($1)"
    assert rows(occurrences, PROBLEMS) == [(len(ledger["issues"]),)]
    assert rows("SELECT run_id FROM reports GROUP BY run_id HAVING count(*) > 1") == []
    assert rows("SELECT sum(used_bytes) FROM storages") == rows("SELECT sum(size) FROM files")


async def _check_files(admin, ledger):
    titles, attached, page = [], [], {"hasNextPage": True, "endCursor": None}
    while page["hasNextPage"]:
        reports = (await admin.query(REPORTS, after=page["endCursor"]))["reports"]
        page = reports["pageInfo"]
        for report in reports["nodes"]:
            if report["automatic"]:
                assert re.search(r"\w", report["content"])
                continue
            titles.append(title := report["title"])
            assert report["content"] == content_of(title)
            for attachment in report["attachments"]:
                attached.append(title)
                assert (await admin.get(attachment["downloadUrl"])).text == content_of(title)
    assert sorted(titles) == sorted(ledger["reports"])
    assert sorted(attached) == sorted(ledger["attachments"])
