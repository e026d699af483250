"""`nightdesk serve`."""

import asyncio
import gc
import socket

import typer

from nightdesk.cli.hosting.listening import app_of, listen, local_url, serve_http
from nightdesk.cli.hosting.siblings import Orders, keep_sibling
from nightdesk.cli.hosting.stopping import run_stoppable
from nightdesk.cli.hosting.stores import Stores, sole_use_of, started_stores
from nightdesk.cli.messages import warn
from nightdesk.cli.sync import Watch, keep_synced
from nightdesk.client.connection import Connection
from nightdesk.client.credentials import Credentials, read_credentials, write_credentials
from nightdesk.client.wrapper.spool import Spool
from nightdesk.settings import Settings


def serve_desk(settings: Settings, *, demo: bool, with_worker: bool, watch: Watch) -> None:
    # The folder and the port come first, so that a clash is told before anything slow is done.
    with (
        sole_use_of(settings.data_dir),
        listen(settings.host, settings.port) as listener,
        started_stores(settings) as stores,
    ):
        run_stoppable(_serve(settings, stores, listener, demo=demo, with_worker=with_worker, watch=watch))


async def _serve(
    settings: Settings,
    stores: Stores,
    listener: socket.socket,
    *,
    demo: bool,
    with_worker: bool,
    watch: Watch,
) -> None:
    # Imports leave next to no garbage, and looking for it is a fifth of their time.
    gc.disable()
    from nightdesk.app import prepare
    from nightdesk.worker import work

    gc.freeze()
    gc.enable()

    url = local_url(settings.host, listener.getsockname()[1])
    async with stores.open_desk() as desk:
        known = read_credentials(settings.data_dir)
        if demo:
            typer.echo("Preparing the demo workspace...")
        welcome = await prepare(desk, known_token=known.token if known else None, demo=demo)
        write_credentials(settings.data_dir, Credentials(url, welcome.token))

        ready = asyncio.Event()

        def on_ready() -> None:
            # What start-up made lives for good, and walking it again makes every full collection a pause.
            gc.freeze()
            address = settings.public_url or url
            lines = ["", f"Nightdesk is running at {address}"]
            if welcome.sign_in_path:
                lines.append(f"Sign in as {welcome.handle} (works once): {address}{welcome.sign_in_path}")
            typer.echo("\n".join([*lines, f"Its data is in {settings.data_dir}. Stop it with Ctrl-C."]))
            Spool(settings.data_dir, Connection(url, welcome.token)).deliver_in_background(warn)
            ready.set()

        async with asyncio.TaskGroup() as tasks:
            tasks.create_task(serve_http(app_of(desk, settings), listener, on_ready))
            tasks.create_task(keep_synced(watch, url, welcome.token, ready))
            if with_worker:
                tasks.create_task(work(desk, settings.ping_url))
            for number in range(2, settings.workers + 1):
                orders = Orders(
                    settings=settings, number=number, listener=listener.fileno(), with_worker=with_worker
                )
                tasks.create_task(keep_sibling(orders))
