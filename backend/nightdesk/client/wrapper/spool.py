"""Runs that ended while the server was away, kept on disk until it is back."""

import hashlib
import json
import os
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from nightdesk.client.connection import Connection
from nightdesk.client.errors import NightdeskError, Refused
from nightdesk.client.private_files import write_private
from nightdesk.client.wrapper.parcel import Parcel


class Spool:
    """A token decides whose run it is, so a run waits for the token that made it. That is never stored."""

    def __init__(self, data_dir: Path, connection: Connection) -> None:
        self.folder = data_dir / "spool"
        self._connection = connection
        self._owner = hashlib.sha256(connection.token.encode()).hexdigest()[:16]

    def keep(self, parcel: Parcel) -> None:
        for folder in (self.folder.parent, self.folder):
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        name = f"{time.time_ns()}-{os.getpid()}-{self._owner}.json"
        write_private(self.folder / name, json.dumps(vars(parcel)))

    def waiting(self, *, any_token: bool = False) -> list[Path]:
        """Oldest first."""
        return sorted(self.folder.glob("[0-9]*.json" if any_token else f"[0-9]*-{self._owner}.json"))

    def deliver(self, warn: Callable[[str], None], *, any_token: bool = False) -> int:
        """How many runs went out. Two commands may do this at once: the keys make each run count once."""
        delivered = 0
        for path in self.waiting(any_token=any_token):
            try:
                Parcel(**json.loads(path.read_bytes())).deliver(self._connection)
            except FileNotFoundError:
                continue
            except (Refused, TypeError, ValueError) as problem:
                if isinstance(problem, Refused) and problem.code == "UNAUTHENTICATED":
                    raise
                aside = path.replace(path.with_suffix(".refused"))
                warn(f"A spooled run was refused, and is kept as {aside}: {problem}")
            else:
                path.unlink(missing_ok=True)
                delivered += 1
        return delivered

    def deliver_in_background(self, warn: Callable[[str], None]) -> threading.Thread:
        """What fails, or is cut short by the end of the process, waits for the next try."""

        def attempt() -> None:
            with suppress(NightdeskError, OSError):
                self.deliver(warn)

        thread = threading.Thread(target=attempt, daemon=True)
        thread.start()
        return thread
