"""`nightdesk doctor`."""

from collections.abc import AsyncIterator

import typer
from redis.asyncio import Redis

from nightdesk.cli.hosting.stopping import run_stoppable
from nightdesk.cli.hosting.stores import Stores, existing_stores
from nightdesk.domain.desk import Desk
from nightdesk.domain.upkeep.diagnosis import Finding, examine_desk, examine_folder, wrong
from nightdesk.infra import redis
from nightdesk.infra.changes import Changes
from nightdesk.infra.database import Database, revision_of, revisions
from nightdesk.infra.encryption import KEY_FILE, Vault
from nightdesk.infra.errors import StartError
from nightdesk.infra.files.opening import open_file_store
from nightdesk.infra.jobs import JobQueue
from nightdesk.settings import Settings


def is_healthy(settings: Settings) -> bool:
    """Prints a line for each part as it is examined."""

    async def report(stores: Stores) -> bool:
        healthy = True
        async for finding in _findings(settings, stores):
            typer.echo(f"{'WRONG' if finding.is_wrong else 'ok':<6}{finding.part:<13}{finding.text}")
            healthy &= not finding.is_wrong
        return healthy

    with existing_stores(settings) as stores:
        return run_stoppable(report(stores))


async def _findings(settings: Settings, stores: Stores) -> AsyncIterator[Finding]:
    if settings.data_dir.is_dir():
        yield examine_folder(settings.data_dir)
    try:
        await (await redis.connect(stores.redis_url)).aclose()
        yield Finding("Redis", "Answers")
    except StartError as error:
        remedy = "Check NIGHTDESK_REDIS_URL" if settings.redis_url else "See valkey/server.log"
        yield wrong("Redis", f"{str(error).rstrip('.')}. Agents can report, but no job runs. {remedy}.")

    database, part = Database(stores.database_url), "Database"
    remedy = "Check NIGHTDESK_DATABASE_URL" if settings.database_url else "See postgres/server.log"
    try:
        await _require_current(database)
        part, remedy = "Files", "Check the NIGHTDESK_S3_ settings"
        files = await open_file_store(stores.data_dir, stores.bucket)
        # Not `open_desk`, which would migrate, and which needs Redis.
        unused, vault = Redis(), Vault(stores.data_dir / KEY_FILE, stores.secret_key)
        desk = Desk(database, files, Changes(unused), JobQueue(unused), vault, stores.data_dir)
        async with desk.read() as uow:
            async for finding in examine_desk(uow):
                yield finding
    except StartError as error:
        # An error with no cause is one of ours, and says what to do.
        advice = f" {remedy}." if error.__cause__ else ""
        yield wrong(part, f"{str(error).rstrip('.')}.{advice} The rest could not be examined.")
    finally:
        await database.close()


async def _require_current(database: Database) -> None:
    connection = await database.connect()
    try:
        if await connection.run_sync(revision_of) != revisions()[0]:
            raise StartError("It is empty, or an earlier release's. `nightdesk serve` brings it up to date.")
    finally:
        await connection.close()
