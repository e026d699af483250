"""Connections to PostgreSQL, and its migrations."""

import asyncio
from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

import asyncpg
from pydantic_core import from_json
from sqlalchemy import Connection, Executable, Row, event, func, select, text
from sqlalchemy.exc import DBAPIError, DisconnectionError
from sqlalchemy.exc import TimeoutError as PoolTimeout
from sqlalchemy.ext.asyncio import AsyncConnection, AsyncEngine, AsyncSession, create_async_engine
from sqlalchemy.util import greenlet_spawn

from nightdesk.infra.errors import StartError

if TYPE_CHECKING:
    from alembic.config import Config

AnyRow = Row[*tuple[Any, ...]]

MIGRATIONS = Path(__file__).parent.parent / "migrations"
_MIGRATION_LOCK = 0x6E69676874
_READERS, _WRITERS = 10, 14
# Of one process.
MOST_CONNECTIONS = _READERS + _WRITERS

# What a call raises while the database is away.
OUTAGES = (OSError, PoolTimeout, DBAPIError, asyncpg.PostgresError, asyncpg.InterfaceError)
# PostgreSQL's classes for a lost connection, a deadlock, a lack of resources and a shutdown.
_PASSING_SQL_STATES = ("08", "40", "53", "57")


class Database:
    def __init__(self, url: str) -> None:
        # asyncpg reads the URL itself, so libpq's forms hold: `postgres://`, `sslmode`, a socket's folder.
        dsn = url.replace("+asyncpg", "", 1)
        self.engine = _engine(dsn, pool_size=_WRITERS)
        # Each statement stands alone, which spares a read the round trips of BEGIN and ROLLBACK.
        self.reading = _engine(dsn, pool_size=_READERS, isolation_level="AUTOCOMMIT")

    def transaction(self) -> AsyncSession:
        return AsyncSession(self.engine, expire_on_commit=False)

    def connection(self) -> AsyncSession:
        return AsyncSession(self.reading, expire_on_commit=False)

    async def rows(self, query: Executable, values: Mapping[str, Any]) -> Sequence[AnyRow]:
        """One statement with no session, which would cost several times what the statement does."""

        def read() -> Sequence[AnyRow]:
            with self.reading.sync_engine.connect() as connection:
                return connection.execute(query, values).all()

        return await greenlet_spawn(read)

    async def connect(self) -> AsyncConnection:
        """A command's first connection, which says why where there is none."""
        try:
            return await self.engine.connect()
        except (*OUTAGES, ValueError) as error:
            raise StartError(f"Cannot reach the database: {getattr(error, 'orig', error)}") from error

    async def migrate(self) -> None:
        connection = await self.connect()
        try:
            if await connection.run_sync(revision_of) == revisions()[0]:
                return
            await connection.rollback()
            await lock_migrations(connection)
            await connection.run_sync(upgrade)
            await connection.commit()
        finally:
            await connection.close()

    async def answers(self) -> bool:
        try:
            async with asyncio.timeout(3), self.connection() as db:
                await db.execute(select(1))
        except OUTAGES:
            return False
        return True

    async def close(self) -> None:
        await self.engine.dispose()
        await self.reading.dispose()


def _engine(dsn: str, **options: Any) -> AsyncEngine:
    engine = create_async_engine(
        "postgresql+asyncpg://",
        async_creator=lambda: _connect(dsn),
        max_overflow=0,
        pool_use_lifo=True,
        hide_parameters=True,
        json_deserializer=from_json,
        **options,
    )
    event.listen(engine.sync_engine, "checkout", _replace_if_closed)
    return engine


async def _connect(dsn: str) -> "asyncpg.Connection[asyncpg.Record]":
    try:
        return await asyncpg.connect(dsn, timeout=10, server_settings={"jit": "off"})
    except OSError as error:
        # A socket that is gone would otherwise read as a missing file.
        raise ConnectionError(str(error) or "no answer") from error


def is_outage(error: BaseException) -> bool:
    """Whether the same call may well succeed later."""
    if isinstance(error, DBAPIError):
        return error.connection_invalidated or (error.orig is not None and is_outage(error.orig))
    return isinstance(error, ConnectionError | TimeoutError | PoolTimeout | asyncpg.InterfaceError) or str(
        getattr(error, "sqlstate", "")
    ).startswith(_PASSING_SQL_STATES)


def is_deadlock(error: BaseException) -> bool:
    return isinstance(error, DBAPIError) and getattr(error.orig, "sqlstate", None) == "40P01"


def _replace_if_closed(connection: Any, *_: object) -> None:
    # After a restart of PostgreSQL the driver already knows, so this needs no ping.
    if connection.driver_connection.is_closed():
        raise DisconnectionError


def alembic_config(connection: Connection) -> "Config":
    from alembic.config import Config  # Most starts migrate nothing, and need not load it.

    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
    return config


async def lock_migrations(connection: AsyncConnection, *, shared: bool = False) -> None:
    """Servers that start together take turns, and a migration waits for a backup."""
    lock = func.pg_advisory_xact_lock_shared if shared else func.pg_advisory_xact_lock
    await connection.execute(select(lock(_MIGRATION_LOCK)))


@cache
def revisions() -> list[str]:
    """The formats that this release knows, newest first."""
    return sorted((script.name[:4] for script in MIGRATIONS.glob("versions/[0-9]*.py")), reverse=True)


def require_known(revision: str, what: str) -> None:
    if revision not in revisions():
        raise StartError(f"{what} was written by a newer Nightdesk (format {revision}): upgrade first.")


def revision_of(connection: Connection) -> str:
    """Empty where the database holds no Nightdesk. A newer release's is refused."""
    exists = connection.scalar(text("SELECT to_regclass('alembic_version') IS NOT NULL"))
    if revision := exists and connection.scalar(text("SELECT version_num FROM alembic_version")):
        require_known(revision, "The database")
    return revision or ""


def upgrade(connection: Connection, revision: str = "head") -> None:
    from alembic import command

    command.upgrade(alembic_config(connection), revision)
