"""All that is known of an item when it is judged."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache

from sqlalchemy import select

from nightdesk.definitions import Kind, Status
from nightdesk.domain.desk import Uow
from nightdesk.domain.health.facts import ItemFacts, read_records
from nightdesk.domain.issues.models import IS_OPEN, Issue
from nightdesk.domain.items.models import Item
from nightdesk.domain.items.reading import contents_of
from nightdesk.domain.verdicts.particulars import Particulars

MAX_SIBLINGS = 6
# Each rule is compared with this many on either side of it by path, so the work grows with their number.
_NEIGHBOURS = 40


@dataclass(frozen=True)
class Related:
    item: Item
    content: str
    # The share of their words that the two have in common.
    likeness: float = 0


@dataclass(frozen=True)
class Dossier:
    facts: ItemFacts
    content: str
    siblings: list[Related]
    evals: list[Related]
    # Those that Nightdesk raises are left out: they come and go with single runs.
    has_filed_issues: bool
    # Read only for an item that is about to be judged.
    particulars: Particulars = field(default_factory=Particulars)

    @property
    def item(self) -> Item:
        return self.facts.item

    @property
    def can_be_judged(self) -> bool:
        return self.item.status not in (Status.BROKEN, Status.UNCHECKED)


async def read_dossiers(uow: Uow, workspace_id: str) -> list[Dossier]:
    """One for each item, by name, in a fixed number of queries."""
    records = await read_records(uow, workspace_id)
    items = records.catalogue.items
    contents = defaultdict(str, await contents_of(uow, items))
    siblings = _siblings(items, contents)
    filed = select(Issue.agent_id).filter_by(workspace_id=workspace_id, cause=None).where(IS_OPEN)
    filers = set(await uow.db.scalars(filed))
    dossiers = []
    for item in items:
        facts = records.facts_of(item)
        evals = [Related(each, contents[each.id]) for each in facts.evals.evals] if facts.evals else []
        covering = [] if item.kind is Kind.EVAL else evals
        has_filed = facts.agent is not None and facts.agent.id in filers
        dossiers.append(Dossier(facts, contents[item.id], siblings.get(item.id, []), covering, has_filed))
    return dossiers


def _siblings(items: Sequence[Item], contents: dict[str, str]) -> dict[str, list[Related]]:
    """For each rule and guardrail, those of its kind and folder that are most like it."""

    @cache
    def words(item: Item) -> set[str]:
        return set(re.findall(r"\w{3,}", contents[item.id][:4000].lower()))

    def related(item: Item, other: Item) -> Related:
        shared = len(words(item) & words(other))
        return Related(
            other, contents[other.id], shared / (len(words(item)) + len(words(other)) - shared or 1)
        )

    families = defaultdict(list)
    for item in sorted(items, key=lambda item: item.key):
        if item.kind in (Kind.RULE, Kind.GUARDRAIL) and item.status is not Status.BROKEN:
            families[item.folder_id, item.kind].append(item)
    found = {}
    for family in families.values():
        for place, item in enumerate(family):
            near = family[max(0, place - _NEIGHBOURS) : place + _NEIGHBOURS + 1]
            others = [related(item, other) for other in near if other is not item]
            found[item.id] = sorted(others, key=lambda other: -other.likeness)[:MAX_SIBLINGS]
    return found
