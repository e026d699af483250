"""Keeps one server running for as long as its launcher wants it, and no longer."""

import logging
import os
import signal
import subprocess
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from nightdesk.infra.embedded.account import Account
from nightdesk.infra.embedded.folders import opened, try_lock
from nightdesk.infra.errors import StartError

logger = logging.getLogger(__name__)

# The launcher's environment may hold keys, and PG* variables meant for some other server.
ENVIRONMENT = {"PATH": os.defpath, "LC_ALL": "C", "TZ": "UTC"}
# Both servers take it as "disconnect the clients and stop cleanly".
STOP = signal.SIGINT
STOP_SECONDS = 60
POLL_SECONDS = 0.02
RESTART_SECONDS = 1
LARGEST_LOG = 5_000_000


@dataclass(frozen=True)
class Server:
    name: str
    command: Sequence[str | Path]
    account: Account
    folder: Path
    """Where it works and has its socket. Its log and pid lie beside this."""
    leftovers: Sequence[str]
    """Files of a killed server that would mislead the next one."""
    is_ready: Callable[[], bool]

    @property
    def log(self) -> Path:
        return self.folder.with_name("server.log")

    @property
    def pid_file(self) -> Path:
        return self.folder.with_name("server.pid")


@contextmanager
def supervised(server: Server) -> Iterator[None]:
    """Enters once the server is ready, and starts it again whenever it dies."""
    server.account.take(server.folder)
    started = threading.Event()
    stopping = threading.Event()
    failures: list[Exception] = []

    def keep_running() -> None:
        while not stopping.is_set():
            try:
                with _running(server) as process:
                    _wait_until_ready(server, process, stopping)
                    started.set()
                    while process.poll() is None and not stopping.wait(RESTART_SECONDS / 4):
                        pass
            except (StartError, OSError) as failure:
                if not started.is_set():
                    failures.append(failure)
                    started.set()
                    return
                logger.error("%s", failure)
            if not stopping.wait(RESTART_SECONDS):
                logger.warning("%s stopped, and is being started again. See %s", server.name, server.log)

    keeper = threading.Thread(target=keep_running, name=server.name, daemon=True)
    keeper.start()
    try:
        started.wait()
        if failures:
            raise StartError(str(failures[0]))
        yield
    finally:
        stopping.set()
        keeper.join()


@contextmanager
def _running(server: Server) -> Iterator[subprocess.Popen[bytes]]:
    process = _spawn(server)
    # Its input closes when the launcher ends, by kill -9 too, and then it stops the server.
    tether = subprocess.Popen(
        ["/bin/sh", "-c", f"read line; kill -{STOP.value} {process.pid}"],
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
    )
    with tether:
        try:
            yield process
        finally:
            process.send_signal(STOP)
            with suppress(subprocess.TimeoutExpired):
                process.wait(STOP_SECONDS)
            process.kill()
            process.wait()
            tether.kill()


def _spawn(server: Server) -> subprocess.Popen[bytes]:
    with opened(server.folder) as lock:
        _stop_predecessor(server, lock)
        for name in server.leftovers:
            (server.folder / name).unlink(missing_ok=True)
        if server.log.exists() and server.log.stat().st_size > LARGEST_LOG:
            server.log.replace(server.log.with_suffix(".log.old"))
        with server.log.open("ab") as log:
            process = subprocess.Popen(
                server.command,
                cwd=server.folder,
                env=ENVIRONMENT,
                user=server.account.uid,
                group=server.account.gid,
                extra_groups=server.account.extra_groups,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                pass_fds=[lock],
                # Ctrl-C must reach the launcher alone, which still needs the server while it winds down.
                start_new_session=True,
            )
    server.pid_file.write_text(str(process.pid))
    return process


def _stop_predecessor(server: Server, lock: int) -> None:
    """A server and its children inherit the lock. Once it is free, a recorded pid may be anybody's."""
    if try_lock(lock):
        return
    with suppress(FileNotFoundError, ValueError, ProcessLookupError):
        os.kill(int(server.pid_file.read_text()), STOP)
    deadline = time.monotonic() + STOP_SECONDS
    while not try_lock(lock):
        if time.monotonic() > deadline:
            raise StartError(f"An earlier {server.name} is still running in {server.folder}.")
        time.sleep(POLL_SECONDS)


def _wait_until_ready(server: Server, process: subprocess.Popen[bytes], stopping: threading.Event) -> None:
    # No deadline: recovery after a crash takes as long as it takes.
    while not server.is_ready() and not stopping.wait(POLL_SECONDS):
        if process.poll() is not None:
            raise StartError(
                f"{server.name} did not start: {reason_in(server.log.read_bytes())} ({server.log})"
            )


def reason_in(output: bytes) -> str:
    """The line near the end of a program's output that best says why it gave up."""
    lines = output.decode(errors="replace").strip().splitlines()[-6:] or ["it gave no reason"]
    fatal = [line for line in lines if any(word in line for word in ("FATAL", "PANIC", "error:"))]
    return (fatal or lines)[-1].strip()
