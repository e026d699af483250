"""Databases of a test's own, in the PostgreSQL that the tests share."""

import asyncio
import secrets
from concurrent.futures import ThreadPoolExecutor

import asyncpg


def sql(url, statement, *arguments):
    """The rows, as tuples. It may be called with or without a running event loop."""

    async def fetch():
        connection = await asyncpg.connect(url)
        try:
            return [tuple(row) for row in await connection.fetch(statement, *arguments)]
        finally:
            await connection.close()

    with ThreadPoolExecutor() as thread:
        return thread.submit(asyncio.run, fetch()).result()


def empty_database(url):
    """Its URL. Its owner is no superuser, as at a provider of managed databases."""
    name = f"desk_{secrets.token_hex(4)}"
    sql(url, f"CREATE ROLE {name} LOGIN")
    sql(url, f"CREATE DATABASE {name} OWNER {name}")
    return url.replace("nightdesk@/nightdesk", f"{name}@/{name}")


def own_settings(stores, data_dir):
    """The variables of a desk apart from every other."""
    return {
        "NIGHTDESK_DATABASE_URL": empty_database(stores["database_url"]),
        "NIGHTDESK_REDIS_URL": f"{stores['redis_url']}?db=1",
        "NIGHTDESK_DATA_DIR": data_dir,
    }
