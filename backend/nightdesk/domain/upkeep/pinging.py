"""Nightdesk cannot say that it is down. A monitor elsewhere can, when these pings stop."""

import asyncio
import logging
from contextlib import suppress

from nightdesk.domain.desk import Desk
from nightdesk.domain.upkeep.vitals import all_is_working
from nightdesk.infra.database import OUTAGES

log = logging.getLogger(__name__)

PING_SECONDS = 60
# Long enough for a round of jobs, so that a start is told soon.
_FIRST_PING_SECONDS = 5


async def keep_pinging(desk: Desk, url: str) -> None:
    await asyncio.sleep(_FIRST_PING_SECONDS)
    while True:
        with suppress(*OUTAGES):
            await ping_if_working(desk, url)
        await asyncio.sleep(PING_SECONDS)


async def ping_if_working(desk: Desk, url: str) -> None:
    import httpx2

    async with desk.read() as uow:
        is_working = await all_is_working(uow)
    if not is_working:
        return log.warning("No ping was sent, as a part of Nightdesk is down. Run `nightdesk doctor`.")
    # The URL is a secret, and an error's text would quote it.
    try:
        async with httpx2.AsyncClient(timeout=10) as http, http.stream("GET", url) as response:
            if not response.is_success:
                log.warning("The monitor answered the ping with status %d", response.status_code)
    except (httpx2.HTTPError, httpx2.InvalidURL) as error:
        log.warning("The ping did not reach the monitor: %s", type(error).__name__)
