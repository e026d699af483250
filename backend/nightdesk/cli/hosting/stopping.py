"""Ctrl-C and SIGTERM, which end a server command cleanly whatever it is doing."""

import asyncio
import signal
from collections.abc import Callable, Coroutine, Iterator
from contextlib import contextmanager, suppress
from typing import TypeVar

import uvloop

T = TypeVar("T")


@contextmanager
def stoppable() -> Iterator[None]:
    def interrupt() -> None:
        raise KeyboardInterrupt

    _on_first_signal(interrupt)
    with suppress(KeyboardInterrupt):
        yield


def run_stoppable(main: Coroutine[object, None, T]) -> T:
    """Inside the event loop a signal cancels `main`, which gets to wind down, and then interrupts."""

    async def watched() -> T:
        loop, task = asyncio.get_running_loop(), asyncio.create_task(main)
        _on_first_signal(lambda: loop.call_soon_threadsafe(task.cancel))
        try:
            return await task
        finally:
            _on_first_signal(lambda: None)

    try:
        return uvloop.run(watched())
    except asyncio.CancelledError:
        raise KeyboardInterrupt from None


def _on_first_signal(stop: Callable[[], object]) -> None:
    # A launcher such as `uv run` passes on a Ctrl-C that the terminal has delivered already.
    pending = [stop]

    def handle(*_: object) -> None:
        if pending:
            pending.pop()()

    signal.signal(signal.SIGINT, handle)
    signal.signal(signal.SIGTERM, handle)
    # Under nohup a hang-up stays ignored.
    if signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:
        signal.signal(signal.SIGHUP, handle)
