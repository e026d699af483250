"""Daily sums keep the facts as quick over a million runs as over a thousand."""

from datetime import UTC, date, datetime, timedelta

from sqlalchemy import Table, case, delete, func, insert, or_, select, true, tuple_, union

from nightdesk.domain.desk import Uow
from nightdesk.domain.health.models import RunTally
from nightdesk.domain.signals.models import SignalTally
from nightdesk.infra.tables import Table as Tables

DAYS = 30
# Days that have left the window become this one, which is enough to tell "ever" from "never".
_LONG_AGO = date(1970, 1, 1)
_MERGE_LOCK = 0x74616C6C79
_SUMS = ("count", "priced", "cost_usd")


def first_day(now: datetime) -> date:
    """The window is today in UTC, and the 29 days before it."""
    return now.astimezone(UTC).date() - timedelta(days=DAYS - 1)


def window_start(now: datetime) -> datetime:
    return datetime.combine(first_day(now), datetime.min.time(), UTC)


async def merge_tallies(uow: Uow) -> None:
    """Changes no sum, so a reader gets the same facts before, during and after."""
    # Two merges at once could deadlock.
    await uow.db.execute(select(func.pg_advisory_xact_lock(_MERGE_LOCK)))
    for model in (RunTally, SignalTally):
        await _merge(uow, Tables.metadata.tables[model.__tablename__])


async def _merge(uow: Uow, table: Table) -> None:
    column = table.c
    # A day's slack, for servers whose clocks differ.
    expired = column.day < first_day(uow.now) - timedelta(days=1)
    day = case((expired, _LONG_AGO), else_=column.day)
    untidy = or_(~column.merged, expired & (column.day > _LONG_AGO))
    days = union(
        *(select(column.workspace_id, each).where(untidy).correlate(None) for each in (column.day, day))
    )

    keys = [each.name for each in column if each.name not in ("id", "merged", "day", *_SUMS)]
    sums = [name for name in _SUMS if name in column]
    taken = (
        delete(table)
        .where(tuple_(column.workspace_id, column.day).in_(days))
        .returning(day.label("day"), *column[(*keys, *sums)])
        .cte()
    )
    groups = taken.c[("day", *keys)]
    totals = [func.sum(taken.c[name]) for name in sums]
    merged = select(true(), *groups, *totals).group_by(*groups).having(or_(*(total != 0 for total in totals)))
    await uow.db.execute(insert(table).from_select(["merged", "day", *keys, *sums], merged))
