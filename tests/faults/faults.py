"""What is done to a rig. Each returns once the rig is whole again, or on its way to that."""

import asyncio
import os
import signal
from contextlib import suppress

import psutil
from redis.asyncio import Redis

from nightdesk.infra.database import OUTAGES
from tests.support.caller import until
from tests.support.databases import sql
from tests.support.server import kill_tree


async def progress(load, writes=20):
    target = load.writes + writes
    await until(lambda: load.writes >= target)


async def kill_an_api(rig, load, dice):
    await _kill_and_start(dice.choice(rig.apis))


async def kill_a_worker(rig, load, dice):
    await _kill_and_start(dice.choice(rig.workers))


async def kill_valkey(rig, load, dice):
    await _kill_store(rig, "valkey", lambda pid: os.kill(pid, signal.SIGKILL))
    await until((rig.folder / "valkey" / "data" / "valkey.sock").exists)


async def kill_postgresql(rig, load, dice):
    """The whole of it, or only the process that leads the others."""
    await _kill_store(rig, "postgres", dice.choice([kill_tree, lambda pid: os.kill(pid, signal.SIGKILL)]))

    async def answers():
        with suppress(*OUTAGES):
            return await asyncio.to_thread(sql, rig.database_url, "SELECT 1")

    await until(answers)


async def flush_valkey(rig, load, dice):
    async with Redis.from_url(rig.redis_url) as redis:
        await redis.flushall()


async def freeze_valkey(rig, load, dice):
    """For longer than its clients wait. Agents must get through meanwhile."""
    valkey = psutil.Process(rig.pid_of("valkey"))
    valkey.suspend()
    try:
        await asyncio.gather(progress(load, 50), asyncio.sleep(6))
    finally:
        valkey.resume()


async def fill_the_file_store(rig, load, dice):
    """A limit on the size of files breaks each write off part-way, as a full disk does."""
    processes = [psutil.Process(each.process.pid) for each in rig.apis + rig.workers]
    _, highest = processes[0].rlimit(psutil.RLIMIT_FSIZE)
    for limit, seconds in ((64, 1.5), (highest, 0)):
        for process in processes:
            process.rlimit(psutil.RLIMIT_FSIZE, (limit, highest))
        await asyncio.sleep(seconds)


async def cut_transactions(rig, load, dice):
    writing = "SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE backend_xid IS NOT NULL"
    for _ in range(5):
        await until(lambda: asyncio.to_thread(sql, rig.database_url, writing))


async def _kill_and_start(process):
    await asyncio.to_thread(process.kill)
    await asyncio.to_thread(process.start)


async def _kill_store(rig, store, kill):
    pid = rig.pid_of(store)
    await asyncio.to_thread(kill, pid)

    def is_back():
        with suppress(ValueError):
            return rig.pid_of(store) != pid

    await until(is_back)
    await asyncio.sleep(0.2)


KILLS = [kill_an_api, kill_a_worker, kill_valkey, kill_postgresql]
DISTURBANCES = [flush_valkey, freeze_valkey, cut_transactions]
# A bucket is not a file of ours, and only Linux lets one process set another's limits.
FULL_DISK = [fill_the_file_store] if psutil.LINUX else []
