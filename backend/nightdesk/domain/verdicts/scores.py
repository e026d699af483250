"""An item's score, a kind's and the workspace's."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from statistics import fmean

from nightdesk.definitions import Kind, Status
from nightdesk.domain.access.rights import Actor, Right
from nightdesk.domain.desk import Uow
from nightdesk.domain.health.facts import ItemFacts, read_records
from nightdesk.domain.items.models import Item
from nightdesk.domain.items.reading import present_items
from nightdesk.domain.refusals import Invalid
from nightdesk.domain.verdicts.models import Grade, Verdict
from nightdesk.domain.verdicts.reading import latest_verdicts

BROKEN_SCORE = 1.0
HEAVIEST = 4


@dataclass(frozen=True)
class Score:
    # None for the whole workspace.
    kind: Kind | None
    score: float | None
    item_count: int
    judged_count: int
    low_count: int
    change: float | None = None

    @property
    def key(self) -> str:
        return self.kind or "workspace"

    @property
    def grade(self) -> Grade | None:
        return None if self.score is None else Grade.of(self.score)

    def since(self, earlier: Mapping[str, float]) -> "Score":
        if self.score is None or self.key not in earlier:
            return self
        return replace(self, change=round(self.score - earlier[self.key], 2))


def score_of(item: Item, verdict: Verdict | None) -> float | None:
    if item.status is Status.BROKEN:
        return BROKEN_SCORE
    return verdict.overall if verdict else None


def weight_of(uses: int) -> float:
    """Ten times the use adds one, so the busiest item counts as four idle ones."""
    return min(HEAVIEST, 1 + math.log10(1 + uses))


async def lowest_graded(uow: Uow, actor: Actor, workspace_id: str, limit: int | None) -> list[Item]:
    actor.require(Right.REVIEW, workspace_id)
    if limit is not None and limit < 0:
        raise Invalid("limit must not be negative", field="limit")
    items = await present_items(uow, workspace_id)
    verdicts = await latest_verdicts(uow, [item.id for item in items])
    scores = {item: score for item in items if (score := score_of(item, verdicts.get(item.id)))}
    return sorted(scores, key=scores.__getitem__)[:limit]


async def read_scores(uow: Uow, workspace_id: str) -> list[Score]:
    records = await read_records(uow, workspace_id)
    facts = [records.facts_of(item) for item in records.catalogue.items]
    return scores_of(facts, await latest_verdicts(uow, [each.item.id for each in facts]))


def scores_of(facts: Sequence[ItemFacts], verdicts: Mapping[str, Verdict]) -> list[Score]:
    """The workspace's, then each kind's. Until something is judged, broken items alone make no score."""
    return [
        _average(kind, [each for each in facts if kind in (None, each.item.kind)], verdicts)
        for kind in (None, *Kind)
    ]


def _average(kind: Kind | None, facts: Sequence[ItemFacts], verdicts: Mapping[str, Verdict]) -> Score:
    weighed = [(score_of(each.item, verdicts.get(each.item.id)), weight_of(each.activity)) for each in facts]
    known = [(score, weight) for score, weight in weighed if score is not None and verdicts]
    scores, weights = [score for score, _ in known], [weight for _, weight in known]
    low = sum(Grade.of(score) in (Grade.C, Grade.D) for score in scores)
    return Score(kind, round(fmean(scores, weights), 2) if known else None, len(facts), len(known), low)
