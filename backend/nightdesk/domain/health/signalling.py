"""Signals that are sent on their own, and an item's list of them."""

from sqlalchemy import select

from nightdesk.domain.access.rights import Actor, visible
from nightdesk.domain.agents.idempotency import Idempotent, earlier_result
from nightdesk.domain.desk import Uow
from nightdesk.domain.items.linking import slugs_of
from nightdesk.domain.items.models import Item
from nightdesk.domain.paging import Listing
from nightdesk.domain.runs.joining import InRun, agent_and_run
from nightdesk.domain.signals.models import Signal
from nightdesk.domain.signals.recording import Signals, add_signals


class SignalsRecordInput(InRun, Idempotent):
    signals: Signals


async def record_signals(uow: Uow, actor: Actor, input: SignalsRecordInput) -> int:
    """Records uses, denials, blocks, redactions and revises, each for the item that it names."""
    agent, run = await agent_and_run(uow, actor, input)
    if not await earlier_result(uow, agent.id, "signals_record", input, agent.id):
        await add_signals(uow, agent, run.id if run else None, input.signals)
    return len(input.signals)


def list_signals(actor: Actor, item: Item) -> Listing[Signal]:
    signals = select(Signal).where(
        visible(actor, Signal, item.workspace_id),
        Signal.item_kind == item.kind,
        Signal.item_slug.in_(slugs_of(item)),
    )
    return Listing(signals, (Signal.created_at, Signal.id))
