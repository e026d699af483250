"""`nightdesk backup` and `nightdesk restore`."""

from collections.abc import Awaitable, Callable
from functools import partial
from pathlib import Path

import typer

from nightdesk.cli.hosting.stopping import run_stoppable
from nightdesk.cli.hosting.stores import Stores, existing_stores, sole_use_of, started_stores
from nightdesk.domain.upkeep.backing_up import Contents, back_up, restore
from nightdesk.infra.backups import archive
from nightdesk.infra.database import OUTAGES, Database, require_known
from nightdesk.infra.encryption import KEY_FILE, SecretKeyError, Vault
from nightdesk.infra.errors import StartError
from nightdesk.infra.files import FileStore
from nightdesk.infra.files.opening import open_file_store
from nightdesk.settings import Settings


def write_backup(settings: Settings, path: Path) -> None:
    with existing_stores(settings) as stores, archive.writing(path) as zipped:
        contents = run_stoppable(_copy(stores, partial(back_up, archive=zipped)))
    typer.echo(f"Backed up {contents.rows:,} rows and {contents.files:,} files to {path}.")
    _require_whole(contents, "the file store")


def read_backup(settings: Settings, path: Path) -> None:
    with archive.reading(path) as (zipped, manifest):
        require_known(manifest.revision, "The backup")
        with sole_use_of(settings.data_dir), started_stores(settings) as stores:
            contents = run_stoppable(_copy(stores, partial(restore, archive=zipped, manifest=manifest)))
    typer.echo(
        f"Restored {contents.rows:,} rows and {contents.files:,} files, as of "
        f"{manifest.made_at:%Y-%m-%d %H:%M} UTC. Start Nightdesk with `nightdesk serve`."
    )
    _require_whole(contents, "the backup")


async def _copy(
    stores: Stores, copy: Callable[[Database, FileStore, Vault], Awaitable[Contents]]
) -> Contents:
    """Opens no desk, which would migrate: a backup is often made just before an upgrade."""
    database = Database(stores.database_url)
    try:
        await (await database.connect()).close()
        files = await open_file_store(stores.data_dir, stores.bucket)
        return await copy(database, files, Vault(stores.data_dir / KEY_FILE, stores.secret_key))
    except (*OUTAGES, SecretKeyError) as error:
        raise StartError(f"The copy was given up: {getattr(error, 'orig', error)}") from error
    finally:
        await database.close()


def _require_whole(contents: Contents, source: str) -> None:
    if missing := contents.missing:
        raise StartError(f"Missing from {source}: {len(missing):,} of the files, such as {missing[0]}.")
