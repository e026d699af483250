"""A server's private folder, and a path to it that is short enough for a socket."""

import fcntl
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import quote

from nightdesk.infra.errors import StartError

# A socket's whole path may have 103 bytes on macOS and 107 on Linux.
LONGEST_SOCKET_FOLDER = 85


def try_lock(descriptor: int) -> bool:
    """The kernel frees this lock when the last process that holds it ends, however it ends."""
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True


@contextmanager
def opened(folder: Path) -> Iterator[int]:
    descriptor = os.open(folder, os.O_RDONLY | os.O_DIRECTORY)
    try:
        yield descriptor
    finally:
        os.close(descriptor)


@contextmanager
def claimed(data_dir: Path, name: str) -> Iterator[Path]:
    """The folder of one server, for this launcher alone. Its mode is what guards data and socket."""
    data_dir.mkdir(mode=0o700, parents=True, exist_ok=True)
    home = data_dir.absolute() / name
    home.mkdir(mode=0o700, exist_ok=True)
    if home.stat().st_uid != os.geteuid():
        raise StartError(f"{home} belongs to another user. Start Nightdesk as that user.")
    home.chmod(0o700)
    with opened(home) as descriptor:
        if not try_lock(descriptor):
            raise StartError(f"Another Nightdesk is already using {data_dir}.")
        yield home


@contextmanager
def short_path(folder: Path) -> Iterator[Path]:
    """A path to `folder` that fits in a socket address and needs no escaping in a URL."""
    path = os.fsencode(folder.absolute())
    if len(path) <= LONGEST_SOCKET_FOLDER and quote(path).encode() == path:
        yield folder.absolute()
        return
    # Not TMPDIR, which may be long itself.
    with TemporaryDirectory(prefix="nightdesk-", dir="/tmp") as private, opened(Path(private)) as descriptor:
        # systemd's cleaner of /tmp leaves a locked folder alone.
        try_lock(descriptor)
        link = Path(private, "sockets")
        link.symlink_to(folder.absolute())
        yield link
