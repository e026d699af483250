"""Drafts the migration from the last one to today's models: `uv run scripts/new_migration.py "Add chat"`."""

import asyncio
import re
import subprocess
import sys
import tempfile
from pathlib import Path

from alembic import command
from alembic.script import Script
from sqlalchemy import Connection

import nightdesk.app  # noqa: F401 (imports every model)
from nightdesk.infra.database import MIGRATIONS, Database, alembic_config
from nightdesk.infra.embedded import postgres


def draft(connection: Connection, message: str) -> None:
    number = len(list((MIGRATIONS / "versions").glob("*.py"))) + 1
    script = command.revision(alembic_config(connection), message, autogenerate=True, rev_id=f"{number:04}")
    assert isinstance(script, Script)
    path = Path(script.path)
    # Enums are stored as text, and a migration must not depend on today's values.
    text = re.sub(r"sa\.Enum\(.*?native_enum=False, length=(\d+)\)", r"sa.String(\1)", path.read_text())
    path.write_text(re.sub(r" *# ###.*\n", "", text).replace("astext_type=Text()", ""))
    subprocess.run(["ruff", "check", "--quiet", "--fix-only", path], check=True)
    subprocess.run(["ruff", "format", "--quiet", path], check=True)
    print(path)


async def main(url: str, message: str) -> None:
    database = Database(url)
    await database.migrate()
    async with database.engine.connect() as connection:
        await connection.run_sync(draft, message)
    await database.close()


with tempfile.TemporaryDirectory() as folder, postgres(Path(folder)) as url:
    asyncio.run(main(url, sys.argv[1]))
