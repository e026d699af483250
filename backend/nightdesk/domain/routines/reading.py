from collections.abc import Collection, Sequence
from datetime import datetime
from typing import NamedTuple

from sqlalchemy import select

from nightdesk.domain.access.rights import Actor, visible
from nightdesk.domain.agents.models import Agent
from nightdesk.domain.desk import Uow
from nightdesk.domain.routines.due import is_resting, last_starts, next_due
from nightdesk.domain.routines.models import Limits, Routine


class Due(NamedTuple):
    agent_id: str
    times: list[datetime]


async def find_routines(uow: Uow, actor: Actor, agent_ids: Collection[str]) -> Sequence[Routine]:
    return (
        await uow.db.scalars(select(Routine).where(Routine.agent_id.in_(agent_ids), visible(actor, Routine)))
    ).all()


async def find_limits(uow: Uow, actor: Actor, agent_ids: Collection[str]) -> Sequence[Limits]:
    return (
        await uow.db.scalars(select(Limits).join(Agent).where(Agent.id.in_(agent_ids), visible(actor, Agent)))
    ).all()


async def find_due_times(uow: Uow, actor: Actor, agent_ids: Collection[str]) -> list[Due]:
    """The next five of each agent that is expected to run. The first is past while its grace lasts."""
    starts, found = await last_starts(uow, agent_ids), []
    for routine in await find_routines(uow, actor, agent_ids):
        if not is_resting(routine.agent):
            first = next_due(routine, starts[routine.agent_id])
            found.append(Due(routine.agent_id, [first, *routine.times.preview(first, 4)]))
    return found
