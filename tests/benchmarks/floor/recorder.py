"""`nightdesk`, which also notes each statement and file write, with its time, in the file named first."""

import pickle
import sys
import time
from pathlib import Path

from asyncpg import Connection
from asyncpg.prepared_stmt import PreparedStatement

from nightdesk.cli import main
from nightdesk.infra.files.folder import FolderStore

READS = ("fetch", "fetchrow", "fetchval")


def record(tape, owner, name):
    original = getattr(owner, name)

    async def recorded(self, *arguments, **options):
        statement = (self.get_query(),) if owner is PreparedStatement else ()
        pickle.dump((time.monotonic(), "fetch" if name in READS else name, statement + arguments), tape)
        return await original(self, *arguments, **options)

    setattr(owner, name, recorded)


if __name__ == "__main__":
    with Path(sys.argv.pop(1)).open("wb") as tape:
        for name in (*READS, "executemany"):
            record(tape, Connection, name)
            record(tape, PreparedStatement, name)
        record(tape, Connection, "execute")
        record(tape, FolderStore, "put")
        main()
