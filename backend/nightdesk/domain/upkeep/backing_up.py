"""One moment of a running desk: its rows, the files that they own, and the key to its secrets."""

import warnings
from collections.abc import AsyncIterator
from contextlib import aclosing
from dataclasses import dataclass, field
from datetime import datetime
from zipfile import ZipFile

from sqlalchemy import func, select
from sqlalchemy.ext.asyncio import AsyncConnection

from nightdesk.domain.files.models import File
from nightdesk.infra.backups import rows
from nightdesk.infra.backups.archive import MANIFEST, SECRET_KEY, Manifest, new_entry
from nightdesk.infra.database import Database, lock_migrations, revision_of
from nightdesk.infra.encryption import Vault
from nightdesk.infra.errors import StartError
from nightdesk.infra.files import CHUNK_BYTES, FileStore

_STORE_KEY = func.concat(File.workspace_id, "/", func.coalesce(File.key, File.path))
_FILES = select(_STORE_KEY, File.workspace_id, File.path, File.created_at, File.size)
_MOST_SNAPSHOTS = 50


@dataclass
class Contents:
    rows: int = 0
    files: int = 0
    # The keys of files that have a row, and were not to be found.
    missing: list[str] = field(default_factory=list)


async def back_up(database: Database, files: FileStore, vault: Vault, archive: ZipFile) -> Contents:
    """It holds up no writer. Where a file is archived or deleted before its turn, a later snapshot is taken,
    for which only the files that are new have to be copied."""
    copied: dict[str, tuple[datetime, int]] = {}
    for _ in range(_MOST_SNAPSHOTS):
        async with database.engine.connect() as snapshot:
            await snapshot.execution_options(isolation_level="REPEATABLE READ", postgresql_readonly=True)
            await rows.settle(snapshot)
            await lock_migrations(snapshot, shared=True)
            if not await snapshot.run_sync(revision_of):
                raise StartError("This database holds no Nightdesk, so there is nothing to back up.")
            if contents := await _copy_files(database, snapshot, files, archive, copied):
                manifest = await rows.copy_out(snapshot, archive)
                if key := vault.key():
                    archive.writestr(SECRET_KEY, key)
                archive.writestr(MANIFEST, manifest.model_dump_json(indent=2))
                contents.rows = sum(table.rows for table in manifest.tables.values())
                return contents
    raise StartError("Files are being deleted faster than they can be copied. Try again later.")


async def restore(
    database: Database, files: FileStore, vault: Vault, archive: ZipFile, manifest: Manifest
) -> Contents:
    """One transaction, committed last: a restore that breaks off can be run again."""
    contents, held = Contents(sum(table.rows for table in manifest.tables.values())), set(archive.namelist())
    async with database.engine.begin() as connection:
        await rows.settle(connection)
        await rows.copy_in(connection, archive, manifest)
        if SECRET_KEY in held:
            vault.adopt(archive.read(SECRET_KEY).decode())
        for key in await connection.scalars(select(_STORE_KEY)):
            if f"files/{key}" in held:
                await files.put(key, _chunks(archive, f"files/{key}"))
                contents.files += 1
            else:
                contents.missing.append(key)
    return contents


async def _copy_files(
    database: Database,
    snapshot: AsyncConnection,
    files: FileStore,
    archive: ZipFile,
    copied: dict[str, tuple[datetime, int]],
) -> Contents | None:
    """None where the store has moved on from the snapshot."""
    contents, is_outdated = Contents(), False
    # The newest first: they are the likeliest to be discarded.
    for key, workspace_id, path, made, size in await snapshot.execute(
        _FILES.order_by(File.created_at.desc())
    ):
        if copied.get(key) == (made, size) or await _copy_file(files, key, archive):
            copied[key] = made, size
            contents.files += 1
            continue
        async with database.connection() as db:
            # The lock waits for whoever is deleting it at this moment.
            its_row = select(_STORE_KEY).where(File.workspace_id == workspace_id, File.path == path)
            if await db.scalar(its_row.where(File.created_at == made).with_for_update(read=True)) == key:
                contents.missing.append(key)
            else:
                is_outdated = True
    return None if is_outdated else contents


async def _copy_file(files: FileStore, key: str, archive: ZipFile) -> bool:
    async with aclosing(files.stream(key)) as chunks:
        try:
            first = await anext(chunks, b"")
        except FileNotFoundError:
            return False
        # A file that changed between two snapshots is written twice, and a reader gets the later one.
        with warnings.catch_warnings(action="ignore"), new_entry(archive, f"files/{key}") as entry:
            entry.write(first)
            async for chunk in chunks:
                entry.write(chunk)
    return True


async def _chunks(archive: ZipFile, name: str) -> AsyncIterator[bytes]:
    with archive.open(name) as entry:
        while chunk := entry.read(CHUNK_BYTES):
            yield chunk
