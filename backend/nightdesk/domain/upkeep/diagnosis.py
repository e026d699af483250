"""What `nightdesk doctor` looks at once it has the database. It changes no row."""

import shutil
from collections.abc import AsyncIterator
from contextlib import aclosing
from dataclasses import dataclass
from datetime import timedelta
from pathlib import Path

from sqlalchemy import func, select

from nightdesk.domain.desk import Uow
from nightdesk.domain.files.models import File
from nightdesk.domain.upkeep.disk import GB, low_mark
from nightdesk.domain.upkeep.failing_jobs import FAILURES_BEFORE_SHOWN
from nightdesk.domain.upkeep.vitals import LONGEST_SILENCE, api_is_up, read_queues
from nightdesk.infra import clock
from nightdesk.infra.encryption import SecretKeyError
from nightdesk.infra.ids import new_id
from nightdesk.infra.jobs import Job
from nightdesk.infra.tables import Table

_FILES_TRIED = 200
_LARGEST_SKEW = timedelta(seconds=5)


@dataclass(frozen=True)
class Finding:
    part: str
    text: str
    is_wrong: bool = False


def wrong(part: str, text: str) -> Finding:
    return Finding(part, text, is_wrong=True)


def examine_folder(folder: Path) -> Finding:
    total, _, free = shutil.disk_usage(folder)
    space = f"{free / GB:.1f} GB free"
    if free < low_mark(total):
        return wrong("Data folder", f"{folder} has only {space}. Free some, or shorten retention.")
    for secret in (folder / "secret.key", folder / "credentials.json"):
        if secret.exists() and secret.stat().st_mode & 0o044 and folder.stat().st_mode & 0o011:
            return wrong("Data folder", f"Other users can read {secret}. Run `chmod 600` on it.")
    return Finding("Data folder", f"{folder}, {space}")


async def examine_desk(uow: Uow) -> AsyncIterator[Finding]:
    for examine in (_database, _clock, _files, _secrets, _api, _workers):
        yield await examine(uow)


async def _database(uow: Uow) -> Finding:
    for setting in ("fsync", "synchronous_commit"):
        if await uow.db.scalar(select(func.current_setting(setting))) == "off":
            return wrong("Database", f"A crash would lose acknowledged writes. Turn `{setting}` on.")
    return Finding(
        "Database", f"PostgreSQL {await uow.db.scalar(select(func.current_setting('server_version')))}"
    )


async def _clock(uow: Uow) -> Finding:
    before = clock.now()
    theirs = (await uow.db.scalars(select(func.now()))).one()
    if (skew := max(before - theirs, theirs - clock.now())) > _LARGEST_SKEW:
        return wrong("Clock", f"It is {skew.total_seconds():.0f} s from the database's. Turn on NTP on both.")
    return Finding("Clock", "Agrees with the database's")


async def _files(uow: Uow) -> Finding:
    store, probe = uow.desk.files, new_id("probe")
    try:
        await store.put(probe, b"probe")
        await store.delete(probe)
    except OSError as error:
        return wrong("Files", f"Nothing can be stored: {error.strerror}. Check the space and the owner.")
    newest = (await uow.db.scalars(select(File).order_by(File.created_at.desc()).limit(_FILES_TRIED))).all()
    missing = []
    for file in newest:
        try:
            async with aclosing(store.stream(file.store_key, file.size)) as chunks:
                await anext(chunks, None)
        except FileNotFoundError:
            missing.append(file.store_key)
    if missing:
        return wrong(
            "Files",
            f"{len(missing)} of the newest {len(newest)} cannot be found, such as {missing[0]}. Give every "
            "API and worker the same data folder or NIGHTDESK_S3_URL, or restore a backup.",
        )
    return Finding("Files", f"Writable, and the newest {len(newest)} are there" if newest else "Writable")


async def _secrets(uow: Uow) -> Finding:
    columns = [c for table in Table.metadata.tables.values() for c in table.c if c.name.startswith("sealed_")]
    secrets = [each for c in columns for each in await uow.db.scalars(select(c).where(c.is_not(None)))]
    try:
        for sealed in secrets:
            uow.desk.vault.decrypt(sealed)
    except SecretKeyError as error:
        return wrong("Secrets", f"Alerts or model keys will fail, as {error}.")
    return Finding("Secrets", f"All {len(secrets)} can be read" if secrets else "None is stored")


async def _api(uow: Uow) -> Finding:
    if await api_is_up(uow):
        return Finding("API", "Running")
    return wrong("API", "None is running, so agents cannot report. Start `nightdesk serve`.")


async def _workers(uow: Uow) -> Finding:
    waits = [queue.longest_wait for queue in await read_queues(uow)]
    has_started = await uow.db.scalar(select(Job.id).where(Job.every.is_not(None)).limit(1))
    if not has_started or max(waits) > LONGEST_SILENCE:
        sign = (
            f"A job has waited for {max(waits).total_seconds():.0f} s" if has_started else "None has ever run"
        )
        return wrong("Workers", f"{sign}. Start `nightdesk worker`, or `serve` without --no-worker.")
    if job := await uow.db.scalar(select(Job).where(Job.failures >= FAILURES_BEFORE_SHOWN).limit(1)):
        return wrong(
            "Workers",
            f"The job {job.kind} has failed {job.failures} times ({job.last_error}). "
            f"Look for {job.id} in the workers' log.",
        )
    return Finding("Workers", "Keeping up")
