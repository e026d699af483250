"""The signals of the last 30 days, by the item that they name."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import date

from sqlalchemy import BigInteger, cast, func, select

from nightdesk.definitions import Kind
from nightdesk.domain.desk import Uow
from nightdesk.domain.health.tallies import DAYS, first_day
from nightdesk.domain.signals.models import SignalKind, SignalTally


@dataclass
class SignalCounts:
    by_kind: Counter[SignalKind] = field(default_factory=Counter)
    # By the day's place in the window, from 0.
    by_day: Counter[int] = field(default_factory=Counter)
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
        return [self.by_day[place] for place in range(DAYS)]


def together(counts: Iterable[SignalCounts]) -> SignalCounts:
    total = SignalCounts()
    for each in counts:
        total.by_kind += each.by_kind
        total.by_day += each.by_day
        total.ever |= each.ever
    return total


async def read_signals(uow: Uow, workspace_id: str) -> dict[tuple[Kind, str], SignalCounts]:
    groups = SignalTally.item_kind, SignalTally.item_slug, SignalTally.kind, SignalTally.day
    query = select(*groups, cast(func.sum(SignalTally.count), BigInteger)).group_by(*groups)
    since: date = first_day(uow.now)
    named: dict[tuple[Kind, str], SignalCounts] = defaultdict(SignalCounts)
    for item_kind, slug, kind, day, count in await uow.db.execute(query.filter_by(workspace_id=workspace_id)):
        counts = named[item_kind, slug]
        counts.ever = True
        if day >= since:
            counts.by_kind[kind] += count
            counts.by_day[(day - since).days] += count
    return dict(named)
