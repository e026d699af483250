"""The further processes of `serve --workers N`. Each takes requests from the launcher's socket."""

import asyncio
import gc
import logging
import os
import signal
import socket
import sys
import threading

from pydantic import BaseModel

from nightdesk.cli.hosting.listening import app_of, serve_http
from nightdesk.cli.hosting.stopping import run_stoppable, stoppable
from nightdesk.cli.hosting.stores import running_stores
from nightdesk.infra.errors import StartError
from nightdesk.infra.logs import set_up_logs
from nightdesk.settings import Settings

log = logging.getLogger(__name__)


class Orders(BaseModel):
    settings: Settings
    number: int
    listener: int
    with_worker: bool


async def keep_sibling(orders: Orders) -> None:
    """Until cancelled. The orders go through a pipe, where no other user sees their secrets."""
    while True:
        process = await asyncio.create_subprocess_exec(
            *(sys.executable, "-P", "-m", __name__),
            stdin=asyncio.subprocess.PIPE,
            pass_fds=[orders.listener],
        )
        assert process.stdin
        try:
            process.stdin.write(orders.model_dump_json().encode() + b"\n")
            await process.wait()
        finally:
            process.stdin.close()
            await process.wait()
        await asyncio.sleep(1)
        log.warning("Process %d stopped, and is being started again", orders.number)


async def _serve(orders: Orders) -> None:
    from nightdesk.worker import work

    settings = orders.settings
    with running_stores(settings) as stores:
        async with stores.open_desk() as desk, asyncio.TaskGroup() as tasks:
            app = app_of(desk, settings, orders.number)
            tasks.create_task(serve_http(app, socket.socket(fileno=orders.listener), gc.freeze))
            if orders.with_worker:
                tasks.create_task(work(desk))


def _stop_with_launcher() -> None:
    # The pipe closes when the launcher ends, by kill -9 too.
    os.read(0, 1)
    os.kill(os.getpid(), signal.SIGTERM)


def _main() -> None:
    orders = Orders.model_validate_json(input())
    set_up_logs(orders.settings.log_format, orders.settings.log_level)
    threading.Thread(target=_stop_with_launcher, daemon=True).start()
    try:
        run_stoppable(_serve(orders))
    except StartError as error:
        sys.exit(str(error))


if __name__ == "__main__":
    with stoppable():
        _main()
