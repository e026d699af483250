from collections import Counter
from collections.abc import Sequence
from datetime import UTC
from typing import Annotated

from pydantic import Field
from sqlalchemy import insert

from nightdesk.definitions import Kind
from nightdesk.domain.agents.models import Agent
from nightdesk.domain.desk import Subject, Uow
from nightdesk.domain.inputs import Input, Text, Time
from nightdesk.domain.signals.models import Signal, SignalKind, SignalTally
from nightdesk.domain.slugs import slugify
from nightdesk.infra.ids import new_id

MAX_SIGNALS_A_CALL = 10_000


class SignalInput(Input):
    """An event that counts for an item."""

    kind: SignalKind
    item_kind: Kind
    item_name: Annotated[str, Text(200)]
    """In any letter case, with or without its plugin. Claude Code's permission rules are `permissions`."""
    count: Annotated[int, Field(ge=1, le=1_000_000)] = 1
    """How many times it happened. Once by default."""
    detail: Annotated[str, Text(1000, blank=True)] | None = None
    """What it was about, such as the tool that was denied."""
    occurred_at: Time | None = None
    """Now by default."""


Signals = Annotated[list[SignalInput], Field(max_length=MAX_SIGNALS_A_CALL)]


async def add_signals(uow: Uow, agent: Agent, run_id: str | None, signals: Sequence[SignalInput]) -> None:
    """Every call counts, so the caller sees to it that a resent event is not passed again."""
    if not signals:
        return
    where = {"workspace_id": agent.workspace_id}
    rows, counts = [], Counter[tuple[object, ...]]()
    for signal in signals:
        time, slug = signal.occurred_at or uow.now, slugify(signal.item_name)
        origin = {"id": new_id("sig"), "created_at": time, "agent_id": agent.id, "run_id": run_id}
        rows.append(where | origin | {"item_slug": slug} | signal.model_dump(exclude={"occurred_at"}))
        counts[time.astimezone(UTC).date(), signal.kind, signal.item_kind, slug] += signal.count
    tallies = [
        where | {"day": day, "kind": kind, "item_kind": item_kind, "item_slug": item_slug, "count": count}
        for (day, kind, item_kind, item_slug), count in counts.items()
    ]
    await uow.db.execute(insert(Signal).execution_options(render_nulls=True), rows)
    await uow.db.execute(insert(SignalTally), tallies)
    uow.changed(Subject.HEALTH, agent.workspace_id)
