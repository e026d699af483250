"""How many items a workspace has of each kind, and of what sorts."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum, auto

from sqlalchemy import Date, cast, func, select

from nightdesk.definitions import Kind, Status
from nightdesk.domain.access.rights import Actor, Right
from nightdesk.domain.desk import Uow
from nightdesk.domain.health.tallies import DAYS, first_day, window_start
from nightdesk.domain.items.models import Item, ItemVersion


class ItemSort(StrEnum):
    """Skills by type; rules as gates or instructions; guardrails as built-in or custom; these and workers
    as enabled or disabled. An item whose file does not say is in neither half of a pair."""

    SIMPLE = auto()
    REFERENCES = auto()
    SCRIPTS = auto()
    META = auto()
    GATE = auto()
    INSTRUCTION = auto()
    BUILT_IN = auto()
    CUSTOM = auto()
    ENABLED = auto()
    DISABLED = auto()


_PAIRS = {
    "gate": (ItemSort.GATE, ItemSort.INSTRUCTION),
    "builtin": (ItemSort.BUILT_IN, ItemSort.CUSTOM),
    "enabled": (ItemSort.ENABLED, ItemSort.DISABLED),
}


@dataclass(frozen=True)
class SortCount:
    sort: ItemSort
    count: int


@dataclass(frozen=True)
class KindCount:
    kind: Kind
    count: int
    broken: int
    fragile: int
    needing_attention: int
    unchecked: int
    sorts: list[SortCount]
    cases: int | None


@dataclass(frozen=True)
class KindChanges:
    kind: Kind
    days: list[int]


async def read_changes(uow: Uow, actor: Actor, workspace_id: str) -> list[KindChanges]:
    actor.require(Right.REVIEW, workspace_id)
    day = cast(func.timezone("UTC", ItemVersion.created_at), Date)
    counts = (
        select(Item.kind, day, func.count())
        .join_from(Item, ItemVersion, ItemVersion.item_id == Item.id)
        .where(Item.workspace_id == workspace_id, ItemVersion.created_at >= window_start(uow.now))
        .group_by(Item.kind, day)
    )
    found = {(kind, (on - first_day(uow.now)).days): count for kind, on, count in await uow.rows(counts)}
    return [KindChanges(kind, [found.get((kind, place), 0) for place in range(DAYS)]) for kind in Kind]


def take_inventory(items: Sequence[Item], of_concern: Collection[Item]) -> list[KindCount]:
    inventory = []
    for kind in Kind:
        of_kind = [item for item in items if item.kind is kind]
        sorts = Counter(sort for item in of_kind for sort in _sorts_of(item))
        cases = [item.traits["cases"] for item in of_kind if "cases" in item.traits]
        inventory.append(
            KindCount(
                kind,
                count=len(of_kind),
                broken=sum(item.status is Status.BROKEN for item in of_kind),
                fragile=sum(item.status is Status.FRAGILE for item in of_kind),
                needing_attention=sum(item in of_concern or item.status is Status.BROKEN for item in of_kind),
                unchecked=sum(item.status is Status.UNCHECKED and item not in of_concern for item in of_kind),
                sorts=[SortCount(sort, sorts[sort]) for sort in ItemSort if sorts[sort]],
                cases=min(sum(cases), 2**31 - 1) if cases else None,
            )
        )
    return inventory


def _sorts_of(item: Item) -> Iterator[ItemSort]:
    if "skill_type" in item.traits:
        yield ItemSort(item.traits["skill_type"])
    for trait, (yes, no) in _PAIRS.items():
        if trait in item.traits:
            yield yes if item.traits[trait] else no
