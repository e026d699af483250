"""The signals of the last 30 days, by the item that they name."""

from collections import Counter, defaultdict
from collections.abc import Collection
from dataclasses import dataclass, field

from sqlalchemy import Integer, cast, func, select

from nightdesk.definitions import Kind
from nightdesk.domain.desk import Uow
from nightdesk.domain.health.tallies import DAYS, first_day
from nightdesk.domain.signals.models import SignalKind, SignalTally
from nightdesk.infra.tables import among


@dataclass
class SignalCounts:
    by_kind: Counter[SignalKind] = field(default_factory=Counter)
    # Lists of days' places in the window, from 0, each with its list of counts. Few are ever added up.
    dated: list[tuple[list[int], list[int]]] = field(default_factory=list)
    # Whether it has any signal at all, within the 30 days or before them.
    ever: bool = False

    uses = property(lambda self: self.by_kind[SignalKind.USE])
    denials = property(lambda self: self.by_kind[SignalKind.DENIAL])
    blocks = property(lambda self: self.by_kind[SignalKind.BLOCK])
    redactions = property(lambda self: self.by_kind[SignalKind.REDACTION])
    revises = property(lambda self: self.by_kind[SignalKind.REVISE])

    @property
    def total(self) -> int:
        return self.by_kind.total()

    @property
    def days(self) -> list[int]:
        by_day = Counter[int]()
        for places, counts in self.dated:
            for place, count in zip(places, counts, strict=True):
                by_day[place] += count
        return [by_day[place] for place in range(DAYS)]


def together(counts: Collection[SignalCounts]) -> SignalCounts:
    if len(counts) == 1:
        return next(iter(counts))
    total = SignalCounts()
    for each in counts:
        total.by_kind.update(each.by_kind)
        total.dated += each.dated
        total.ever |= each.ever
    return total


async def read_signals(
    uow: Uow, workspace_id: str, slugs: Collection[str] | None = None
) -> dict[tuple[Kind, str], SignalCounts]:
    since, groups = first_day(uow.now), (SignalTally.item_kind, SignalTally.item_slug, SignalTally.kind)
    dated = (
        func.array_agg(each).filter(SignalTally.day >= since)
        for each in (cast(SignalTally.day - since, Integer), SignalTally.count)
    )
    query = select(*groups, *dated).where(SignalTally.workspace_id == workspace_id).group_by(*groups)
    if slugs is not None:
        query = query.where(among(SignalTally.item_slug, slugs))
    named: dict[tuple[Kind, str], SignalCounts] = defaultdict(SignalCounts)
    for item_kind, slug, kind, places, daily in await uow.db.execute(query):
        counts = named[item_kind, slug]
        counts.ever = True
        if daily:
            counts.by_kind[kind] = sum(daily)
            counts.dated.append((places, daily))
    return dict(named)


async def skill_uses_are_recorded(uow: Uow, workspace_id: str) -> bool:
    uses = select(SignalTally.id).filter_by(
        workspace_id=workspace_id, item_kind=Kind.SKILL, kind=SignalKind.USE
    )
    return bool(await uow.db.scalar(select(uses.where(SignalTally.day >= first_day(uow.now)).exists())))
