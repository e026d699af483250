"""Which PostgreSQL and Redis a command uses: those of the settings, else the embedded ones."""

from collections.abc import Iterator
from contextlib import AbstractAsyncContextManager, ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

import typer

from nightdesk.infra import embedded
from nightdesk.infra.embedded.folders import opened, try_lock
from nightdesk.infra.errors import StartError
from nightdesk.infra.files.bucket import Bucket
from nightdesk.settings import Settings

if TYPE_CHECKING:
    from nightdesk.domain.desk import Desk


@dataclass(frozen=True, repr=False)
class Stores:
    database_url: str
    redis_url: str
    data_dir: Path
    secret_key: str | None
    bucket: Bucket | None

    def open_desk(self) -> AbstractAsyncContextManager["Desk"]:
        from nightdesk.app import open_desk

        return open_desk(
            database_url=self.database_url,
            redis_url=self.redis_url,
            data_dir=self.data_dir,
            secret_key=self.secret_key,
            bucket=self.bucket,
        )


@contextmanager
def sole_use_of(data_dir: Path) -> Iterator[None]:
    data_dir.mkdir(mode=0o700, parents=True, exist_ok=True)
    with opened(data_dir) as folder:
        if not try_lock(folder):
            raise StartError(f"Another Nightdesk is already using {data_dir}. Stop it, or pass --data-dir.")
        yield


def is_in_use(data_dir: Path) -> bool:
    if not data_dir.is_dir():
        return False
    with opened(data_dir) as folder:
        return not try_lock(folder)


@contextmanager
def started_stores(settings: Settings) -> Iterator[Stores]:
    folder, binaries = settings.data_dir, settings.binaries_dir
    with ExitStack() as servers:
        yield Stores(
            settings.database_url
            or servers.enter_context(
                embedded.postgres(folder, _show, binaries=binaries, processes=settings.workers)
            ),
            settings.redis_url or servers.enter_context(embedded.valkey(folder, _show, binaries=binaries)),
            folder,
            settings.secret_key,
            settings.bucket(),
        )


@contextmanager
def running_stores(settings: Settings) -> Iterator[Stores]:
    """Starts nothing: the embedded servers are those of a running `nightdesk serve`."""
    folder = settings.data_dir
    if not (settings.database_url and settings.redis_url) and not is_in_use(folder):
        raise StartError(
            f"No Nightdesk is running on {folder}. "
            "Start `nightdesk serve` first, or set NIGHTDESK_DATABASE_URL and NIGHTDESK_REDIS_URL."
        )
    with ExitStack() as paths:
        yield Stores(
            settings.database_url or paths.enter_context(embedded.running_postgres(folder)),
            settings.redis_url or paths.enter_context(embedded.running_valkey(folder)),
            folder,
            settings.secret_key,
            settings.bucket(),
        )


@contextmanager
def existing_stores(settings: Settings) -> Iterator[Stores]:
    """Those of a desk that has been started before, whether it is running now or not."""
    folder = settings.data_dir
    if not settings.database_url and not (folder / "postgres").exists():
        raise StartError(
            f"There is no Nightdesk database in {folder}. Name the right folder with --data-dir."
        )
    if (settings.database_url and settings.redis_url) or is_in_use(folder):
        with running_stores(settings) as stores:
            yield stores
    else:
        with sole_use_of(folder), started_stores(settings) as stores:
            yield stores


def _show(step: str) -> None:
    typer.echo(f"{step}...")
