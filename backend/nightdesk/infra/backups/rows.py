"""Copies every table that PostgreSQL's catalogue lists, as the text of COPY, which all its versions read."""

from importlib.metadata import version
from typing import Any
from zipfile import ZipFile

from sqlalchemy import text
from sqlalchemy.ext.asyncio import AsyncConnection

from nightdesk.infra import clock
from nightdesk.infra.backups.archive import Manifest, TableCopy, new_entry
from nightdesk.infra.database import lock_migrations, revision_of, upgrade
from nightdesk.infra.errors import StartError

_TABLES = text("""
    SELECT relname, array_agg(attname::text ORDER BY attnum) AS columns
    FROM pg_class JOIN pg_attribute ON attrelid = pg_class.oid
    WHERE relnamespace = to_regnamespace(quote_ident(current_schema())) AND relkind = 'r'
      AND relname <> 'alembic_version' AND attnum > 0 AND NOT attisdropped AND attgenerated = ''
    GROUP BY relname ORDER BY relname
""")
_SEQUENCES = text(
    "SELECT sequencename, last_value FROM pg_sequences "
    "WHERE schemaname = current_schema() AND last_value IS NOT NULL"
)
_FOREIGN_KEYS = text("""
    SELECT conrelid::regclass::text, quote_ident(conname), pg_get_constraintdef(pg_constraint.oid)
    FROM pg_constraint JOIN pg_class ON pg_class.oid = conrelid
    WHERE contype = 'f' AND relname = ANY(:tables) AND pg_table_is_visible(conrelid)
""")
# Whatever the server's own settings are, values are spelt one way and no timeout cuts a long copy short.
_SETTINGS = {
    "datestyle": "ISO",
    "intervalstyle": "postgres",
    "extra_float_digits": "3",
    "statement_timeout": "0",
    "idle_in_transaction_session_timeout": "0",
}


async def settle(connection: AsyncConnection) -> None:
    for name, value in _SETTINGS.items():
        await connection.execute(text(f"SET LOCAL {name} = '{value}'"))


async def copy_out(connection: AsyncConnection, archive: ZipFile) -> Manifest:
    """`connection` holds a snapshot."""
    driver, tables = await _driver(connection), {}
    for name, columns in (await _tables(connection)).items():
        with new_entry(archive, f"tables/{name}") as entry:
            status = await driver.copy_from_table(name, columns=columns, output=entry)
        tables[name] = TableCopy(columns=columns, rows=int(status.split()[1]))
    return Manifest(
        release=version("nightdesk"),
        made_at=clock.now(),
        revision=await connection.run_sync(revision_of),
        tables=tables,
        sequences={row.sequencename: row.last_value for row in await connection.execute(_SEQUENCES)},
    )


async def copy_in(connection: AsyncConnection, archive: ZipFile, manifest: Manifest) -> None:
    """Builds the tables as they were when the backup was made, fills them, and then migrates them."""
    await lock_migrations(connection)
    if await connection.run_sync(revision_of):
        raise StartError(
            "This database holds a Nightdesk already, and a restore overwrites nothing. "
            "Restore into a new folder with --data-dir, or set NIGHTDESK_DATABASE_URL to an empty database."
        )
    others = await _tables(connection)
    await connection.run_sync(upgrade, manifest.revision)
    ours = [name for name in await _tables(connection) if name not in others]
    driver, quoted = await _driver(connection), connection.dialect.identifier_preparer.quote

    # Tables refer to each other in circles, so references are checked once all rows are in.
    references = (await connection.execute(_FOREIGN_KEYS, {"tables": ours})).all()
    for table, key, _ in references:
        await driver.execute(f"ALTER TABLE {table} DROP CONSTRAINT {key}")
    for name in ours:
        # What the triggers would count is in the backup already.
        await driver.execute(f"TRUNCATE {quoted(name)}; ALTER TABLE {quoted(name)} DISABLE TRIGGER USER")
        with archive.open(f"tables/{name}") as entry:
            await driver.copy_to_table(name, columns=manifest.tables[name].columns, source=entry)
        await driver.execute(f"ALTER TABLE {quoted(name)} ENABLE TRIGGER USER; ANALYZE {quoted(name)}")
    for table, key, definition in references:
        await driver.execute(f"ALTER TABLE {table} ADD CONSTRAINT {key} {definition}")
    for name, value in manifest.sequences.items():
        await driver.execute("SELECT setval(to_regclass(quote_ident($1)), $2)", name, value)
    await connection.run_sync(upgrade)


async def _tables(connection: AsyncConnection) -> dict[str, list[str]]:
    return {row.relname: row.columns for row in await connection.execute(_TABLES)}


async def _driver(connection: AsyncConnection) -> Any:
    return (await connection.get_raw_connection()).driver_connection
