"""The ARQ worker: which function does each kind of job, and how a job is carried out once."""

import asyncio
import json
import logging
from collections.abc import Awaitable, Callable
from contextlib import suppress
from datetime import timedelta
from typing import Any

from arq import Worker, func

from nightdesk.domain.alerts.delivering import remove_old_deliveries
from nightdesk.domain.alerts.routing import DELIVER_ALERT
from nightdesk.domain.calibration.calibrating import RUN_CALIBRATION, run_calibration
from nightdesk.domain.checks.lifecycle import RUN_CHECK
from nightdesk.domain.checks.reading import remove_old_checks
from nightdesk.domain.checks.running import run_check
from nightdesk.domain.checks.scheduling import start_due_checks
from nightdesk.domain.desk import Desk
from nightdesk.domain.files.orphans import REMOVE_FILES, remove_files, remove_orphans
from nightdesk.domain.health.tallies import merge_tallies
from nightdesk.domain.issues.failed_alerts import deliver_alert
from nightdesk.domain.items.syncing import FOLDER_CHANGED
from nightdesk.domain.reports.retention import apply_retention
from nightdesk.domain.routines.review import review_runs
from nightdesk.domain.routines.watch import keep_watch
from nightdesk.domain.runs.lifecycle import KEEP_WATCH, REVIEW_RUNS
from nightdesk.domain.studio.applying import compare_open_edits
from nightdesk.domain.studio.coach.answering import answer_question
from nightdesk.domain.studio.coach.conversations import ANSWER
from nightdesk.domain.traces.waiting import drop_held_spans
from nightdesk.domain.upkeep.disk import watch_disk
from nightdesk.domain.upkeep.expiry import remove_expired
from nightdesk.domain.upkeep.pinging import keep_pinging
from nightdesk.domain.verdicts.reading import remove_old_verdicts
from nightdesk.domain.workspaces.lifecycle import PURGE, purge_workspace
from nightdesk.infra import database, jobs, redis
from nightdesk.infra.logs import JOB_ID
from nightdesk.infra.tasks import stop

log = logging.getLogger(__name__)

HANDLERS: dict[str, Callable[..., Awaitable[None]]] = {
    "merge_tallies": merge_tallies,
    PURGE: purge_workspace,
    FOLDER_CHANGED: compare_open_edits,
    ANSWER: answer_question,
    DELIVER_ALERT: deliver_alert,
    "remove_old_deliveries": remove_old_deliveries,
    REVIEW_RUNS: review_runs,
    KEEP_WATCH: keep_watch,
    "drop_held_spans": drop_held_spans,
    RUN_CHECK: run_check,
    RUN_CALIBRATION: run_calibration,
    "start_due_checks": start_due_checks,
    "remove_old_checks": remove_old_checks,
    "remove_old_verdicts": remove_old_verdicts,
    "remove_expired": remove_expired,
    REMOVE_FILES: remove_files,
    "remove_orphans": remove_orphans,
    "apply_retention": apply_retention,
    "watch_disk": watch_disk,
}
PERIODS = {
    "merge_tallies": timedelta(seconds=30),
    "remove_old_deliveries": timedelta(days=1),
    # So at every sweep, and whenever it is nudged.
    KEEP_WATCH: timedelta(milliseconds=50),
    "drop_held_spans": timedelta(hours=1),
    "start_due_checks": timedelta(seconds=15),
    "remove_old_checks": timedelta(days=1),
    "remove_old_verdicts": timedelta(days=1),
    "remove_expired": timedelta(hours=1),
    "remove_orphans": timedelta(hours=6),
    "apply_retention": timedelta(hours=1),
    "watch_disk": timedelta(minutes=15),
}
_SWEEP_SECONDS = 2


class LeaseLost(Exception):
    pass


async def work(desk: Desk, ping_url: str | None = None) -> None:
    """Runs until it is cancelled, through restarts of Redis and PostgreSQL."""
    loops = [_sweep(desk), _take_jobs(desk), *([keep_pinging(desk, ping_url)] if ping_url else [])]
    tasks = [asyncio.create_task(loop) for loop in loops]
    try:
        ended, _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_EXCEPTION)
        await asyncio.gather(*ended)
    finally:
        await stop(*tasks)


async def perform(desk: Desk, job_id: str) -> None:
    async with desk.write() as uow:
        job = await jobs.claim(uow.db, job_id)
    if job is None:
        return
    JOB_ID.set(job.id)
    renewal = asyncio.create_task(_keep_lease(desk, job))
    try:
        async with desk.write() as uow:
            await HANDLERS[job.kind](uow, **job.arguments)
            if not await jobs.complete(uow.db, job):
                raise LeaseLost
    except LeaseLost:
        log.warning("Job %s was taken over by another worker", job.id)
    except Exception as error:
        log.exception("Job %s (%s) failed", job.id, job.kind)
        # Admins see this, and an error's own text could quote a workspace that they may not.
        cause = error.strerror if isinstance(error, OSError) and error.strerror else type(error).__name__
        async with desk.write() as uow:
            await jobs.fail(uow.db, job, cause)
    finally:
        renewal.cancel()


async def _keep_lease(desk: Desk, job: jobs.Job) -> None:
    while True:
        await asyncio.sleep(jobs.LEASE.total_seconds() / 3)
        with suppress(*database.OUTAGES):
            async with desk.write() as uow:
                await jobs.renew(uow.db, job)


async def _sweep(desk: Desk) -> None:
    """Hands ARQ what is due: retries, periodic work, and whatever Redis lost."""
    is_scheduled = False
    while True:
        with suppress(*database.OUTAGES):
            if not is_scheduled:
                async with desk.write() as uow:
                    for kind, every in PERIODS.items():
                        await jobs.repeat(uow.db, kind, every)
                is_scheduled = True
            async with desk.read() as uow:
                desk.jobs.outbox.add(await jobs.due(uow.db))
        await asyncio.sleep(_SWEEP_SECONDS)


async def _take_jobs(desk: Desk) -> None:
    async def perform_for_arq(ctx: dict[Any, Any], *job_ids: Any, **__: Any) -> None:
        await perform(desk, *job_ids)

    # ARQ's worker ends when Redis goes away, so it is built again.
    while True:
        worker = Worker(
            [func(perform_for_arq, name="perform")],
            redis_pool=desk.jobs.arq,
            queue_name=jobs.QUEUE,
            job_serializer=jobs.encode,
            job_deserializer=json.loads,
            handle_signals=False,
            # Few enough to leave connections for an API in the same process.
            max_jobs=8,
            poll_delay=0.05,
            job_timeout=timedelta(hours=6),
            health_check_interval=20,
            keep_result=0,
            retry_jobs=False,
        )
        polling = asyncio.create_task(worker.main())
        try:
            await asyncio.shield(polling)
        except redis.OUTAGES as error:
            log.warning("The worker is waiting for Redis: %s", error)
        finally:
            try:
                await stop(polling)
            finally:
                await stop(*worker.tasks.values())
        await asyncio.sleep(1)
