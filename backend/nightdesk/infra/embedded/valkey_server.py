"""The embedded Valkey. It only wakes things up, so it keeps nothing on disk."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from nightdesk.infra.embedded.account import server_account
from nightdesk.infra.embedded.folders import claimed, short_path
from nightdesk.infra.embedded.programs import Progress, find_program, silent
from nightdesk.infra.embedded.supervision import Server, supervised

SOCKET = "valkey.sock"
SETTINGS = {"port": "0", "unixsocket": SOCKET, "unixsocketperm": "700", "save": "", "appendonly": "no"}


@contextmanager
def valkey(data_dir: Path, progress: Progress = silent, *, binaries: Path | None = None) -> Iterator[str]:
    """Runs Valkey on the data folder, and yields its URL."""
    with claimed(data_dir, "valkey") as home:
        folder = home / "data"
        folder.mkdir(mode=0o700, exist_ok=True)
        options = [word for name, value in SETTINGS.items() for word in (f"--{name}", value)]
        server = Server(
            name="Valkey",
            command=[find_program("valkey-server", binaries, progress), *options],
            account=server_account(),
            folder=folder,
            leftovers=[SOCKET],
            is_ready=(folder / SOCKET).exists,
        )
        with supervised(server), running_valkey(data_dir) as url:
            yield url


@contextmanager
def running_valkey(data_dir: Path) -> Iterator[str]:
    """Yields the URL of the Valkey that some launcher runs on the data folder."""
    with short_path(data_dir / "valkey" / "data") as sockets:
        yield f"unix://{sockets / SOCKET}"
