"""Which items a check would judge, and what that would cost."""

from dataclasses import dataclass
from typing import Annotated

from pydantic import Field

from nightdesk.definitions import Kind
from nightdesk.domain.access.models import Workspace
from nightdesk.domain.access.rights import Actor, Right, fetch
from nightdesk.domain.checks.settings import judge_model, settings_of
from nightdesk.domain.desk import Uow
from nightdesk.domain.inputs import Id, Input
from nightdesk.domain.items.models import Item
from nightdesk.domain.model_keys.models import Model
from nightdesk.domain.model_keys.spending import costs_of
from nightdesk.domain.refusals import NotFound
from nightdesk.domain.verdicts.changes import is_due
from nightdesk.domain.verdicts.dossiers import read_dossiers
from nightdesk.domain.verdicts.prompts import Question
from nightdesk.domain.verdicts.reading import latest_verdicts
from nightdesk.domain.verdicts.scores import Score, scores_of


class HealthCheckStartInput(Input):
    """With neither `kind` nor `itemIds`, every item."""

    workspace_id: Id
    kind: Kind | None = None
    item_ids: Annotated[list[Id], Field(max_length=10_000)] | None = None
    force: bool = False
    """Judge the items that have not changed, too."""


@dataclass(frozen=True)
class Plan:
    model: Model | None
    items: list[Item]
    unchanged_count: int
    broken_count: int
    cost_usd: float | None
    scores: list[Score]

    @property
    def item_count(self) -> int:
        return len(self.items)


async def estimate_check(uow: Uow, actor: Actor, input: HealthCheckStartInput) -> Plan:
    return await plan_check(uow, await fetch(uow, actor, Workspace, input.workspace_id, Right.REVIEW), input)


async def plan_check(uow: Uow, workspace: Workspace, input: HealthCheckStartInput) -> Plan:
    model = await judge_model(uow, workspace.organisation_id, await settings_of(uow, workspace.id))
    dossiers = await read_dossiers(uow, workspace.id)
    present = {dossier.item.id for dossier in dossiers}
    verdicts = await latest_verdicts(uow, present)
    wanted = present if input.item_ids is None else set(input.item_ids)
    if wanted - present:
        raise NotFound("item not found", field="item_ids")

    chosen = [each for each in dossiers if each.item.id in wanted and input.kind in (None, each.item.kind)]
    sound = [each for each in chosen if each.can_be_judged]
    due = [
        each for each in sound if input.force or not model or is_due(each, verdicts.get(each.item.id), model)
    ]
    costs = await costs_of(model, [Question.of(each).likely_usage for each in due]) if model else [None]
    return Plan(
        model=model,
        items=[each.item for each in due],
        unchanged_count=len(sound) - len(due),
        broken_count=len(chosen) - len(sound),
        cost_usd=None if None in costs else sum(cost or 0 for cost in costs),
        scores=scores_of([each.facts for each in dossiers], verdicts),
    )
