"""`nightdesk worker`."""

import gc

import typer

from nightdesk.cli.hosting.stopping import run_stoppable
from nightdesk.cli.hosting.stores import Stores, running_stores
from nightdesk.settings import Settings
from nightdesk.worker import work


def work_alone(settings: Settings) -> None:
    with running_stores(settings) as stores:
        run_stoppable(_work(stores, settings.ping_url))


async def _work(stores: Stores, ping_url: str | None) -> None:
    async with stores.open_desk() as desk:
        gc.freeze()
        typer.echo("The worker is running. Stop it with Ctrl-C.")
        await work(desk, ping_url)
