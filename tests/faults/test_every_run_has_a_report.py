"""Every run that ended, skipped ones aside, has a report, and at most one of them is automatic."""

import asyncio
import subprocess
from collections import Counter
from itertools import count
from random import Random

import asyncpg
import httpx2

from nightdesk.infra.embedded import postgres, valkey
from tests.support.caller import Caller
from tests.support.server import NIGHTDESK, Server, environment
from tests.support.traces import Trace, export

WORKERS, KILLS = 4, 2
# A bound on waiting, not a measure: workers have to start, and a killed one's lease to run out.
PATIENCE_SECONDS = 400
TALLY = """
SELECT status, (SELECT count(*) FROM reports WHERE run_id = runs.id) AS reports,
  (SELECT count(*) FROM reports WHERE run_id = runs.id AND automatic) AS automatic,
  (SELECT count(*) FROM issue_occurrences WHERE run_id = runs.id) AS raised
FROM runs
"""
CONNECTED = """
SELECT count(DISTINCT application_name) FROM pg_stat_activity WHERE application_name LIKE 'worker-%'
"""
# A worker that is in the middle of a review holds a lock on the table of files.
WRITING = """
SELECT application_name FROM pg_locks JOIN pg_stat_activity USING (pid)
WHERE relation = 'files'::regclass AND mode = 'RowExclusiveLock' AND application_name LIKE 'worker-%'
"""


async def one_run(key, dice):
    """Ends a run in one of the ways that there are, with what may come late or twice."""
    if dice.random() < 0.4:
        traces = [Trace() for _ in range(10)]
        await export(key, *(trace.agent(1, error=dice.choice([None, "broke"])) for trace in traces))
        return await export(key, *(trace.chat(2, 1) for trace in traces))
    run_id, run = await key.start(agent=dice.choice(["Ada", "Bo"]))
    status = dice.choice(["SUCCEEDED", "FAILED", "STOPPED", "TIMED_OUT", "SKIPPED"])
    calls = [run.do("runFinish", runId=run_id, status=status) for _ in range(dice.randint(1, 2))]
    await asyncio.gather(*calls, *([run.submit()] if status != "SKIPPED" and dice.random() < 0.4 else []))


async def test_every_run_has_its_report_though_workers_are_killed_as_they_write(tmp_path):
    dice, numbers, workers = Random(7), count(), {}
    with postgres(tmp_path) as database_url, valkey(tmp_path) as redis_url:
        stores = {"NIGHTDESK_DATABASE_URL": database_url, "NIGHTDESK_REDIS_URL": redis_url}

        def hire():
            name = f"worker-{next(numbers)}"
            named = f"{database_url}{'&' if '?' in database_url else '?'}application_name={name}"
            env = environment(
                **stores | {"NIGHTDESK_DATABASE_URL": named, "NIGHTDESK_DATA_DIR": tmp_path / "desk"}
            )
            workers[name] = subprocess.Popen([*NIGHTDESK, "worker"], env=env, stdout=subprocess.DEVNULL)

        async def kill_workers(db):
            for _ in range(KILLS):
                while (name := await db.fetchval(WRITING)) not in workers:
                    await asyncio.sleep(0.01)
                workers[name].kill()
                workers.pop(name).wait()

        for _ in range(WORKERS):
            hire()
        with Server(tmp_path / "desk", "--no-worker", env=stores) as server:
            db = await asyncpg.connect(database_url)
            try:
                async with (
                    asyncio.timeout(PATIENCE_SECONDS),
                    httpx2.AsyncClient(base_url=server.url, timeout=60) as http,
                ):
                    key = Caller(http, server.token)
                    while await db.fetchval(CONNECTED) < WORKERS:
                        await asyncio.sleep(0.2)
                    workspace = await key.query('{ workspace(slug: "default") { id } }')
                    absent = await key.do(
                        "agentCreate", "agent { id }", workspaceId=workspace["id"], name="Absent"
                    )
                    await key.do(
                        "routineSet", agentId=absent["id"], schedule="every 1 second", graceSeconds=0
                    )
                    killing = asyncio.create_task(kill_workers(db))
                    while not killing.done():
                        await asyncio.gather(*(one_run(key, dice) for _ in range(3)), asyncio.sleep(0.3))
                    await killing
                    while not await db.fetchval("SELECT count(*) FROM runs WHERE status = 'MISSED'"):
                        await asyncio.sleep(0.2)
                    await key.do("routineClear", agentId=absent["id"])
                    while await db.fetchval("SELECT count(*) FROM jobs WHERE every IS NULL"):
                        await asyncio.sleep(0.2)

                runs = await db.fetch(TALLY)
                assert Counter(run["status"] for run in runs)["MISSED"] == 1
                for run in runs:
                    assert (run["reports"] > 0) == (run["status"] != "SKIPPED") and run["automatic"] <= 1
                    assert run["raised"] == (run["status"] in ("FAILED", "TIMED_OUT", "MISSED"))
                for workspace_id, path, size in await db.fetch(
                    "SELECT workspace_id, file_path, file_size FROM reports"
                ):
                    assert (tmp_path / "desk/files" / workspace_id / path).stat().st_size == size
            finally:
                await db.close()
                for worker in workers.values():
                    worker.kill()
                    worker.wait()
