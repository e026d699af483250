"""What calls cost, and the ledger that counts them."""

import asyncio
from collections.abc import Collection, Sequence
from dataclasses import asdict, dataclass

from sqlalchemy import ColumnElement, func, select

from nightdesk.domain.access.models import Workspace
from nightdesk.domain.access.rights import Actor, Right
from nightdesk.domain.desk import Uow
from nightdesk.domain.model_keys.models import Model, ModelCall, SpendingPurpose
from nightdesk.domain.periods import Period
from nightdesk.infra.ids import new_id
from nightdesk.infra.models import Usage
from nightdesk.infra.prices import price_usd


@dataclass(frozen=True)
class Spending:
    purpose: SpendingPurpose
    calls: int
    unpriced_calls: int
    cost_usd: float | None


async def costs_of(model: Model, usages: Collection[Usage]) -> list[float | None]:
    """None where the price or the tokens are unknown."""
    if model.input_usd_per_million is None and model.base_url is None:
        # The list prices take a second to load.
        return await asyncio.to_thread(lambda: [_at_list_prices(model, usage) for usage in usages])
    # A model at another URL may bear a listed name, and cost nothing like it.
    return [_at_own_prices(model, usage) for usage in usages]


async def cost_of(model: Model, usage: Usage) -> float | None:
    return (await costs_of(model, [usage]))[0]


async def is_priced(model: Model) -> bool:
    return await cost_of(model, Usage(1000, 1000)) is not None


def _at_list_prices(model: Model, usage: Usage) -> float | None:
    return price_usd(model.name, provider=model.provider.value, **asdict(usage))


def _at_own_prices(model: Model, usage: Usage) -> float | None:
    price_in, price_out = model.input_usd_per_million, model.output_usd_per_million
    if price_in is None or price_out is None:
        return None
    if usage.input_tokens is None or usage.output_tokens is None:
        return None if price_in or price_out else 0
    return (usage.input_tokens * price_in + usage.output_tokens * price_out) / 1e6


async def record_call(
    uow: Uow, model: Model, purpose: SpendingPurpose, usage: Usage, workspace_id: str | None = None
) -> float | None:
    """Counts an answer, and returns its cost. The model or the workspace may have gone since it was asked."""
    cost = await cost_of(model, usage)
    uow.db.add(
        ModelCall(
            id=new_id("cal"),
            created_at=uow.now,
            organisation_id=model.organisation_id,
            workspace_id=select(Workspace.id).filter_by(id=workspace_id).scalar_subquery(),
            model_id=select(Model.id).filter_by(id=model.id).scalar_subquery(),
            model_name=model.name,
            purpose=purpose,
            input_tokens=usage.input_tokens,
            output_tokens=usage.output_tokens,
            cost_usd=cost,
        )
    )
    return cost


async def workspace_spending(uow: Uow, actor: Actor, workspace_id: str, period: Period) -> Sequence[Spending]:
    actor.require(Right.REVIEW, workspace_id)
    return await _spending(uow, ModelCall.workspace_id == workspace_id, period)


async def organisation_spending(uow: Uow, actor: Actor, period: Period) -> Sequence[Spending]:
    if not actor.is_organisation_admin:
        return []
    return await _spending(uow, ModelCall.organisation_id == actor.organisation_id, period)


async def _spending(uow: Uow, whose: ColumnElement[bool], period: Period) -> list[Spending]:
    unpriced = func.count().filter(ModelCall.cost_usd.is_(None))
    query = (
        select(ModelCall.purpose, func.count(), unpriced, func.sum(ModelCall.cost_usd))
        .where(whose, ModelCall.created_at >= period.start(uow.now))
        .group_by(ModelCall.purpose)
        .order_by(ModelCall.purpose.desc())
    )
    return [Spending(*row) for row in await uow.db.execute(query)]
