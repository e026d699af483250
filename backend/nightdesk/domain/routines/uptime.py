"""Each server says that it is up, so that no agent is blamed for a run which Nightdesk could not take."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from datetime import timedelta

from sqlalchemy import case, func
from sqlalchemy.dialects.postgresql import insert

from nightdesk.domain.desk import Desk
from nightdesk.domain.routines.models import Uptime
from nightdesk.infra.database import OUTAGES
from nightdesk.infra.tasks import stop

_BEAT = timedelta(seconds=2)
# A server that is only busy is late by less.
_LONGEST_SILENCE = timedelta(seconds=15)


@asynccontextmanager
async def recording_uptime(desk: Desk) -> AsyncIterator[None]:
    beating = asyncio.create_task(_keep_beating(desk))
    try:
        yield
    finally:
        await stop(beating)


async def _keep_beating(desk: Desk) -> None:
    # After a start or an outage, the stretch goes on only where another server kept it up.
    silence = _BEAT
    while True:
        allowed, silence = silence, _BEAT
        with suppress(*OUTAGES):
            await _beat(desk, allowed)
            silence = _LONGEST_SILENCE
        await asyncio.sleep(_BEAT.total_seconds())


async def _beat(desk: Desk, silence: timedelta) -> None:
    async with desk.read() as uow:
        stretch = {
            "since": case((Uptime.until < uow.now - silence, uow.now), else_=Uptime.since),
            "until": func.greatest(Uptime.until, uow.now),
        }
        first = insert(Uptime).values(id=1, since=uow.now, until=uow.now)
        await uow.db.execute(first.on_conflict_do_update(index_elements=["id"], set_=stretch))
