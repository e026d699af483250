"""Finds the servers' programs, and installs them on first use."""

import os
import shutil
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path

from filelock import FileLock
from platformdirs import user_cache_path

from nightdesk.infra.errors import StartError

Progress = Callable[[str], None]


def silent(message: str) -> None:
    """The progress callback of a caller that shows none."""


def find_program(name: str, binaries: Path | None, progress: Progress) -> Path:
    folder = binaries.absolute() if binaries else _installed_prefix(progress) / "bin"
    if not (folder / name).is_file():
        raise StartError(f"There is no program named {name} in {folder}.")
    return folder / name


def _installed_prefix(progress: Progress) -> Path:
    # Root's servers run under another account, which cannot enter root's home.
    cache = Path("/var/cache/nightdesk") if os.geteuid() == 0 else user_cache_path("nightdesk")
    prefix = cache / "servers-18"
    done = prefix / ".installed"
    if done.exists():
        return prefix
    cache.mkdir(parents=True, exist_ok=True)
    cache.chmod(0o755)
    with FileLock(cache / "install.lock"):
        if not done.exists():
            progress("Downloading PostgreSQL and Valkey (about 55 MB, first start only)")
            # A prefix has its own path compiled in, so it cannot be built aside and renamed.
            shutil.rmtree(prefix, ignore_errors=True)
            _download(prefix)
            done.touch()
    return prefix


def _download(prefix: Path) -> None:
    # A process of its own has its own umask, and takes the solver's memory away when it ends.
    result = subprocess.run(
        [sys.executable, "-P", Path(__file__).with_name("download.py"), prefix],
        umask=0o022,
        capture_output=True,
        text=True,
    )
    if result.returncode:
        raise StartError(
            f"Could not download PostgreSQL and Valkey ({' '.join(result.stderr.split())[-300:]}). "
            "With no network, set NIGHTDESK_BINARIES_DIR, or NIGHTDESK_DATABASE_URL and NIGHTDESK_REDIS_URL."
        )
