"""The embedded PostgreSQL."""

import shutil
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from nightdesk.infra.database import MOST_CONNECTIONS
from nightdesk.infra.embedded.account import named_account, server_account
from nightdesk.infra.embedded.folders import claimed, short_path
from nightdesk.infra.embedded.programs import Progress, find_program, silent
from nightdesk.infra.embedded.supervision import ENVIRONMENT, Server, reason_in, supervised
from nightdesk.infra.errors import StartError

SETTINGS = {
    "listen_addresses": "",
    "unix_socket_directories": ".",
    "unix_socket_permissions": "0700",
    "fsync": "on",
    # Compiling a query costs more than any of ours takes to run.
    "jit": "off",
    "log_checkpoints": "off",
}
# Trigrams and text search ask the C library what a letter is, whatever the locale provider.
CTYPE = "en_US.UTF-8" if sys.platform == "darwin" else "C.UTF-8"


@contextmanager
def postgres(
    data_dir: Path, progress: Progress = silent, *, binaries: Path | None = None, processes: int = 1
) -> Iterator[str]:
    """Runs PostgreSQL on the data folder, and yields its URL."""
    with claimed(data_dir, "postgres") as home:
        program = find_program("postgres", binaries, progress)
        cluster = home / "data"
        if not cluster.exists():
            initdb = find_program("initdb", binaries, progress)
            progress("Creating the database (first start only)")
            _create_cluster(cluster, initdb, program)
        account = server_account()
        # With room for three more, such as a worker and a backup.
        settings = SETTINGS | {"max_connections": str((processes + 3) * MOST_CONNECTIONS + 4)}
        options = [f"--{name}={value}" for name, value in settings.items()]
        server = Server(
            name="PostgreSQL",
            command=[program, "-D", account.path_to(cluster), *options],
            account=account,
            folder=cluster,
            leftovers=["postmaster.pid", ".s.PGSQL.5432.lock"],
            is_ready=lambda: _is_ready(cluster),
        )
        with supervised(server), running_postgres(data_dir) as url:
            yield url


@contextmanager
def running_postgres(data_dir: Path) -> Iterator[str]:
    """Yields the URL of the PostgreSQL that some launcher runs on the data folder."""
    with short_path(data_dir / "postgres" / "data") as sockets:
        yield f"postgresql://nightdesk@/nightdesk?host={sockets}"


def _create_cluster(cluster: Path, initdb: Path, program: Path) -> None:
    # Built aside and renamed, so that an interrupted first start leaves no half of a cluster.
    draft = cluster.with_name("draft")
    shutil.rmtree(draft, ignore_errors=True)
    draft.mkdir(mode=0o700)
    account = named_account()
    account.take(draft)

    def run(*command: str | Path, script: bytes = b"") -> None:
        result = subprocess.run(
            command,
            input=script,
            cwd=draft,
            env={**ENVIRONMENT, "PGDATA": account.path_to(draft)},
            user=account.uid,
            group=account.gid,
            extra_groups=account.extra_groups,
            capture_output=True,
        )
        if result.returncode:
            raise StartError(f"Could not create the database in {cluster}: {reason_in(result.stderr)}")

    run(
        initdb,
        "--username=nightdesk",
        # Whoever can reach the socket can read the files beside it, so a password would add nothing.
        "--auth-local=trust",
        "--auth-host=reject",
        "--encoding=UTF8",
        "--locale-provider=builtin",
        "--builtin-locale=C.UTF-8",
        f"--lc-ctype={CTYPE}",
    )
    run(program, "--single", "--exit_on_error=on", "postgres", script=b"CREATE DATABASE nightdesk\n")
    draft.rename(cluster)


def _is_ready(cluster: Path) -> bool:
    try:
        lines = (cluster / "postmaster.pid").read_bytes().splitlines()
    except FileNotFoundError:
        return False
    # The eighth line is the server's status, as pg_ctl reads it.
    return len(lines) > 7 and lines[7].strip() == b"ready"
