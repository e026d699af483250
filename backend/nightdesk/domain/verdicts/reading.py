"""Reading verdicts. Whoever holds the item has been checked."""

from collections import defaultdict
from collections.abc import Collection
from datetime import timedelta

from sqlalchemy import delete, exists, select, true
from sqlalchemy.orm import aliased, undefer_group

from nightdesk.domain.desk import Uow
from nightdesk.domain.items.models import Item
from nightdesk.domain.snapshots import Snapshots
from nightdesk.domain.verdicts.models import Verdict
from nightdesk.infra.tables import among

TREND = timedelta(days=90)
LONGEST_TREND = 90


async def latest_verdicts(uow: Uow, item_ids: Collection[str]) -> dict[str, Verdict]:
    """By item id, with their figures and not their words."""
    return {verdict.item_id: verdict for verdict in await _newest(uow, item_ids, 1)}


async def trends_of(uow: Uow, item_ids: Collection[str]) -> dict[str, list[Verdict]]:
    """By item id, oldest first: the last 90 days, and the latest verdict however old."""
    trends: dict[str, list[Verdict]] = defaultdict(list)
    for verdict in await _newest(uow, item_ids, LONGEST_TREND):
        if verdict.created_at >= uow.now - TREND or not trends[verdict.item_id]:
            trends[verdict.item_id].insert(0, verdict)
    return trends


async def with_words(uow: Uow, verdict_ids: Collection[str]) -> dict[str, Verdict]:
    query = select(Verdict).where(Verdict.id.in_(verdict_ids)).options(undefer_group("words"))
    return {verdict.id: verdict for verdict in await uow.db.scalars(query)}


async def remove_old_verdicts(uow: Uow) -> None:
    later = aliased(Verdict)
    superseded = exists().where(later.item_id == Verdict.item_id, later.created_at > Verdict.created_at)
    await uow.db.execute(delete(Verdict).where(Verdict.created_at < uow.now - TREND, superseded))


async def _newest(uow: Uow, item_ids: Collection[str], each: int) -> list[Verdict]:
    newest_first = Verdict.created_at.desc(), Verdict.id.desc()
    of_one = (
        select(Verdict.id).where(Verdict.item_id == Item.id).order_by(*newest_first).limit(each).lateral()
    )
    ids = select(of_one.c.id).select_from(Item).join(of_one, true()).where(among(Item.id, item_ids))
    return await Snapshots(Verdict, select(Verdict).where(Verdict.id.in_(ids)).order_by(*newest_first)).read(
        uow
    )
