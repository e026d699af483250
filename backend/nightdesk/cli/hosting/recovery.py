"""`nightdesk reset-password`."""

from nightdesk.app import reset_password
from nightdesk.cli.hosting.listening import local_url
from nightdesk.cli.hosting.stopping import run_stoppable
from nightdesk.cli.hosting.stores import Stores, existing_stores
from nightdesk.client.credentials import read_credentials
from nightdesk.domain.refusals import Refusal
from nightdesk.infra.errors import StartError
from nightdesk.settings import Settings


def sign_in_link(settings: Settings, handle: str) -> str:
    folder = settings.data_dir
    with existing_stores(settings) as stores:
        path = run_stoppable(_reset(stores, handle))
    last_start = read_credentials(folder)
    address = last_start.url if last_start else local_url(settings.host, settings.port)
    return (settings.public_url or address) + path


async def _reset(stores: Stores, handle: str) -> str:
    async with stores.open_desk() as desk:
        try:
            return await reset_password(desk, handle)
        except Refusal as refusal:
            raise StartError(refusal.message) from None
