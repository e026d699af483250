"""Slows down the guessing of passwords, across every server."""

import math
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from datetime import timedelta

from sqlalchemy import case, update
from sqlalchemy.dialects.postgresql import insert

from nightdesk.domain.desk import Uow
from nightdesk.domain.people.models import PasswordAttempts
from nightdesk.domain.refusals import LimitReached
from nightdesk.infra.secrets import digest

WINDOW = timedelta(minutes=15)
# The tightest limit is per address, so that a stranger's guesses do not lock the owner out so easily.
FOR_HANDLE_AT_ADDRESS = 8
FOR_ADDRESS = 100
FOR_HANDLE = 100


@asynccontextmanager
async def throttled(uow: Uow, handle: str, address: str) -> AsyncIterator[None]:
    """Counts an attempt before it is made, so parallel guesses count too. One that succeeds is given back."""
    limits = {
        digest(f"{handle} at {address}"): FOR_HANDLE_AT_ADDRESS,
        digest(f"at {address}"): FOR_ADDRESS,
        digest(handle): FOR_HANDLE,
    }
    expired = PasswordAttempts.expires_at <= uow.now
    count = (
        insert(PasswordAttempts)
        .values([{"key": key, "count": 1, "expires_at": uow.now + WINDOW} for key in sorted(limits)])
        .on_conflict_do_update(
            index_elements=["key"],
            set_={
                "count": case((expired, 1), else_=PasswordAttempts.count + 1),
                "expires_at": case((expired, uow.now + WINDOW), else_=PasswordAttempts.expires_at),
            },
        )
        .returning(PasswordAttempts)
    )
    # In a transaction of its own, because a wrong password rolls the caller's back.
    async with uow.desk.write() as counting:
        over = [row.expires_at for row in await counting.db.scalars(count) if row.count > limits[row.key]]
        if over:
            minutes = math.ceil((max(over) - uow.now) / timedelta(minutes=1))
            raise LimitReached(f"too many wrong passwords; try again in {minutes} min")
    yield
    for key in sorted(limits):
        await uow.db.execute(
            update(PasswordAttempts).filter_by(key=key).values(count=PasswordAttempts.count - 1)
        )
