"""Runs a command so that it and its caller notice as little as possible of the wrapper between them."""

import os
import select
import signal
import subprocess
import threading
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import IO, Literal, NamedTuple

STDOUT, STDERR = 1, 2
STOP_SIGNALS = (signal.SIGHUP, signal.SIGINT, signal.SIGQUIT, signal.SIGTERM)
KEYBOARD_SIGNALS = (signal.SIGINT, signal.SIGQUIT)
# Between SIGTERM and SIGKILL, for a command that is out of time.
KILL_AFTER_SECONDS = 5
# For output that a process left in the background writes just after the command's end.
LINGER_SECONDS = 0.1
LARGEST_PIPE = 1024 * 1024


class Outcome(NamedTuple):
    status: Literal["SUCCEEDED", "FAILED", "STOPPED", "TIMED_OUT", "SKIPPED"]
    exit_code: int
    """As a shell or `timeout` would give it."""
    reason: str | None = None
    """What the exit code alone does not say."""
    started: bool = True


class Child:
    """Catches signals from the moment it is made, so that none can end the wrapper with a run left open."""

    def __init__(self) -> None:
        self._process: subprocess.Popen[bytes] | None = None
        self._stopped_by: int | None = None
        _fill_closed_streams()
        # On a terminal the command must stay in the foreground group to read from it. Elsewhere it gets a
        # group of its own, so that a signal reaches all that it started.
        self._has_own_group = not _is_in_foreground()
        for number in (*STOP_SIGNALS, signal.SIGUSR1, signal.SIGUSR2):
            # What the caller ignores, as nohup does, stays ignored for the command.
            if signal.getsignal(number) != signal.SIG_IGN:
                signal.signal(number, self._on_signal)

    def run(
        self,
        command: Sequence[str],
        environment: Mapping[str, str],
        timeout: float | None,
        record: Callable[[int, bytes], None],
    ) -> Outcome:
        if self._stopped_by:
            return self._outcome(-self._stopped_by)
        try:
            process = subprocess.Popen(
                command,
                env=environment,
                stdout=subprocess.PIPE,
                # After 2>&1 a single pipe keeps the two in the order that they were written.
                stderr=subprocess.STDOUT if os.path.sameopenfile(STDOUT, STDERR) else subprocess.PIPE,
                process_group=0 if self._has_own_group else None,
                close_fds=False,
            )
        except FileNotFoundError:
            return Outcome("FAILED", 127, f"{command[0]}: command not found", started=False)
        except OSError as error:
            return Outcome("FAILED", 126, f"{command[0]}: {error.strerror}", started=False)
        self._process = process
        if self._stopped_by:
            self._send(self._stopped_by)

        ended, announce_end = os.pipe()
        pumps = [
            threading.Thread(target=_pump, args=(pipe, target, ended, record))
            for pipe, target in ((process.stdout, STDOUT), (process.stderr, STDERR))
            if pipe
        ]
        for pump in pumps:
            pump.start()
        try:
            return self._outcome(process.wait(timeout))
        except subprocess.TimeoutExpired:
            self._send(signal.SIGTERM)
            with suppress(subprocess.TimeoutExpired):
                process.wait(KILL_AFTER_SECONDS)
            self._send(signal.SIGKILL)
            process.wait()
            return Outcome("TIMED_OUT", 124, f"Timed out after {timeout:g} s")
        finally:
            self._process = None
            os.close(announce_end)
            for pump in pumps:
                pump.join()

    def _outcome(self, code: int) -> Outcome:
        exit_code = code if code >= 0 else 128 - code
        if stop := self._stopped_by or (-code if -code in STOP_SIGNALS else None):
            return Outcome("STOPPED", exit_code, f"Stopped by {signal.Signals(stop).name}")
        if code < 0:
            return Outcome("FAILED", exit_code, f"Killed by signal {-code} ({signal.strsignal(-code)})")
        return Outcome("FAILED" if code else "SUCCEEDED", code)

    def _on_signal(self, number: int, _: object) -> None:
        if number in STOP_SIGNALS:
            self._stopped_by = number
        # The terminal has sent its own to the whole group already.
        if self._has_own_group or number not in KEYBOARD_SIGNALS:
            self._send(number)

    def _send(self, number: int) -> None:
        if self._process is None:
            return
        if not self._has_own_group:
            self._process.send_signal(number)
            return
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(self._process.pid, number)


def _pump(pipe: IO[bytes], target: int, ended: int, record: Callable[[int, bytes], None]) -> None:
    def forward() -> bool:
        data = os.read(pipe.fileno(), LARGEST_PIPE)
        record(target, data)
        _write_all(target, data)
        return bool(data)

    # When the reader goes away the pipe is closed, and the command gets the SIGPIPE that it would have got.
    with pipe, suppress(BrokenPipeError):
        while ended not in select.select([pipe.fileno(), ended], [], [])[0]:
            if not forward():
                return
        # One read takes all that the command itself wrote, however slow the reader is.
        linger_until = time.monotonic() + LINGER_SECONDS
        while (left := linger_until - time.monotonic()) > 0 and select.select([pipe], [], [], left)[0]:
            if not forward():
                return
        # Something in the background still holds the pipe. It is neither waited for nor cut off.
        subprocess.Popen(["/bin/cat"], stdin=pipe, stdout=target, stderr=subprocess.DEVNULL)


def _write_all(target: int, data: bytes) -> None:
    while data:
        try:
            data = data[os.write(target, data) :]
        except BlockingIOError:
            select.select([], [target], [])
        except BrokenPipeError:
            raise
        except OSError:
            # A full disk under the log is no reason to stop the command, or to stop recording it.
            return


def _fill_closed_streams() -> None:
    # After `>&-` the next socket would be number 1, and get the command's output.
    while (descriptor := os.open(os.devnull, os.O_RDWR)) <= STDERR:
        os.set_inheritable(descriptor, True)
    os.close(descriptor)


def _is_in_foreground() -> bool:
    with suppress(OSError), Path("/dev/tty").open("rb", buffering=0) as terminal:
        return os.tcgetpgrp(terminal.fileno()) == os.getpgrp()
    return False
