"""Connections to PostgreSQL, and its migrations."""

import asyncio
from pathlib import Path
from typing import Any

import asyncpg
from alembic import command
from alembic.config import Config
from alembic.runtime.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlalchemy import Connection, event, func, select
from sqlalchemy.exc import DBAPIError, DisconnectionError
from sqlalchemy.exc import TimeoutError as PoolTimeout
from sqlalchemy.ext.asyncio import AsyncSession, create_async_engine

from nightdesk.infra.errors import StartError

MIGRATIONS = Path(__file__).parent.parent / "migrations"
_MIGRATION_LOCK = 0x6E69676874

# What a call raises while the database is away.
OUTAGES = (OSError, PoolTimeout, DBAPIError, asyncpg.PostgresError, asyncpg.InterfaceError)
# PostgreSQL's classes for a lost connection, a deadlock, a lack of resources and a shutdown.
_PASSING_SQL_STATES = ("08", "40", "53", "57")


class Database:
    def __init__(self, url: str) -> None:
        # asyncpg reads the URL itself, so libpq's forms hold: `postgres://`, `sslmode`, a socket's folder.
        dsn = url.replace("+asyncpg", "", 1)
        self.engine = create_async_engine(
            "postgresql+asyncpg://",
            async_creator=lambda: _connect(dsn),
            pool_size=12,
            max_overflow=12,
            pool_use_lifo=True,
            hide_parameters=True,
        )
        event.listen(self.engine.sync_engine, "checkout", _replace_if_closed)
        self._autocommit = self.engine.execution_options(isolation_level="AUTOCOMMIT")

    def transaction(self) -> AsyncSession:
        return AsyncSession(self.engine, expire_on_commit=False)

    def connection(self) -> AsyncSession:
        """Each statement stands alone, which spares a read the round trips of BEGIN and ROLLBACK."""
        return AsyncSession(self._autocommit, expire_on_commit=False)

    async def migrate(self) -> None:
        try:
            connection = await self.engine.connect()
        except (*OUTAGES, ValueError) as error:
            raise StartError(f"Cannot reach the database: {getattr(error, 'orig', error)}") from error
        try:
            # Servers that start together take turns.
            await connection.execute(select(func.pg_advisory_xact_lock(_MIGRATION_LOCK)))
            await connection.run_sync(_upgrade)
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


def alembic_config(connection: Connection) -> Config:
    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
    return config


def _upgrade(connection: Connection) -> None:
    config = alembic_config(connection)
    known = {script.revision for script in ScriptDirectory.from_config(config).walk_revisions()}
    current = MigrationContext.configure(connection).get_current_revision()
    if current is not None and current not in known:
        raise StartError(f"The database was written by a newer Nightdesk (format {current}): upgrade first.")
    command.upgrade(config, "head")
