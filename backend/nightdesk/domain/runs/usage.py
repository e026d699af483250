"""A run's tokens and cost: the runtime's own figures, else its steps' sum at list prices, else unknown."""

import asyncio
from collections.abc import Sequence
from typing import Annotated, Any

from sqlalchemy import ColumnElement, case, func, select
from sqlalchemy.orm import InstrumentedAttribute

from nightdesk.domain.desk import Uow
from nightdesk.domain.inputs import Count, Dollars, Input, Text
from nightdesk.domain.runs.models import Run, RunAccount, Step, StepKind
from nightdesk.infra.prices import price_usd

FOR_PRICING = {"cache_read_tokens", "cache_write_tokens", "provider"}
_COUNTS = {"input_tokens", "output_tokens", "cache_read_tokens", "cache_write_tokens"}


class Usage(Input):
    input_tokens: Count | None = None
    """Cached input included."""
    output_tokens: Count | None = None
    cost_usd: Dollars | None = None
    """The runtime's own figure. Without one, the tokens are priced where the model is a known one."""
    cache_read_tokens: Count | None = None
    """The part of the input that was read from the cache, for pricing."""
    cache_write_tokens: Count | None = None
    """The part of the input that was written to the cache, for pricing."""
    provider: Annotated[str, Text(100)] | None = None
    """Who served the model, such as `openai` or `ollama`, for pricing. By default its maker."""


async def step_costs(calls: Sequence[tuple[str | None, Usage]]) -> list[float | None]:
    """The cost of each call, given as its model and its usage."""

    def costs() -> list[float | None]:
        return [_price(model, usage) if usage.cost_usd is None else usage.cost_usd for model, usage in calls]

    # The first price loads the table, which would hold up every other request.
    needs_prices = any(model and usage.cost_usd is None for model, usage in calls)
    return await asyncio.to_thread(costs) if needs_prices else costs()


async def record_usage(uow: Uow, run: Run, account: RunAccount, stated: Usage, *, new_calls: bool) -> None:
    has_tokens = stated.input_tokens is not None or stated.output_tokens is not None
    if has_tokens and run.thread_id:
        stated = await _own_share(uow, run, account, stated)
    if stated.input_tokens is not None:
        run.input_tokens, account.states_tokens = stated.input_tokens, True
    if stated.output_tokens is not None:
        run.output_tokens, account.states_tokens = stated.output_tokens, True
    if stated.cost_usd is not None:
        run.cost_usd, account.states_cost = stated.cost_usd, True
    if not (new_calls or (has_tokens and not account.states_cost)):
        return

    *tokens, cost = (await uow.db.execute(select(*_SUMS).where(Step.run_id == run.id, Step.counted))).one()
    if not account.states_tokens:
        run.input_tokens, run.output_tokens = map(within_count, tokens)
    if account.states_cost:
        return
    # Steps know each call's model and size, so they price better than a total where they are all there.
    if cost is not None and tokens == [run.input_tokens, run.output_tokens]:
        run.cost_usd = cost
    elif has_tokens:
        [priced] = await step_costs([(run.model, stated)])
        run.cost_usd = priced if priced is not None or any(tokens) else cost
    elif not account.states_tokens:
        run.cost_usd = cost


def within_count(tokens: int | None) -> int | None:
    return tokens if tokens is not None and 0 <= tokens < 2**31 else None


async def _own_share(uow: Uow, run: Run, account: RunAccount, stated: Usage) -> Usage:
    totals = account.thread_totals = stated.model_dump(include=_COUNTS, exclude_none=True)
    in_thread = (
        select(RunAccount.thread_totals).join(Run).filter_by(agent_id=run.agent_id, thread_id=run.thread_id)
    )
    others = await uow.db.scalars(in_thread.where(Run.id != run.id))
    # Totals only grow, so they tell which runs came earlier, in whatever order those were recorded.
    earlier = [other for other in others if other and all(n <= totals.get(k, 0) for k, n in other.items())]
    before: dict[str, int] = max(earlier, key=lambda other: sum(other.values()), default={})
    return stated.model_copy(update={name: count - before.get(name, 0) for name, count in totals.items()})


def _price(model: str | None, usage: Usage) -> float | None:
    return price_usd(model, usage.input_tokens, usage.output_tokens, **usage.model_dump(include=FOR_PRICING))


def _total(column: InstrumentedAttribute[Any]) -> ColumnElement[Any]:
    # A model call whose figure is unknown makes the total unknown, not smaller. One that failed used none.
    used = (Step.kind == StepKind.MODEL) & (~Step.failed | Step.input_tokens.is_not(None))
    return case((func.count().filter(used, column.is_(None)) == 0, func.sum(column)))


_SUMS = [_total(column) for column in (Step.input_tokens, Step.output_tokens, Step.cost_usd)]
