"""When the next run is due."""

from collections.abc import Collection
from datetime import datetime, timedelta

from sqlalchemy import select

from nightdesk.domain.agents.models import Agent
from nightdesk.domain.desk import Uow
from nightdesk.domain.routines.models import Routine
from nightdesk.domain.runs.models import Run, RunStatus
from nightdesk.infra.tables import among

# The clock of the agent's machine may be a little ahead of the schedule's, or behind it.
_EARLY = timedelta(seconds=20)


def next_due(routine: Routine, last_start: datetime | None) -> datetime:
    """A run meets every due time up to its start. An interval then counts from that start."""
    times = routine.times
    met = last_start and (last_start if times.interval else last_start + _EARLY)
    return times.after(max(filter(None, [routine.settled_until, routine.agent.resumed_at, met])))


def is_resting(agent: Agent) -> bool:
    return bool(agent.paused_at or agent.retired_at)


async def last_starts(uow: Uow, agent_ids: Collection[str]) -> dict[str, datetime | None]:
    ran = select(Run.started_at).where(Run.agent_id == Agent.id, Run.status != RunStatus.MISSED)
    last = ran.order_by(Run.started_at.desc()).limit(1).scalar_subquery()
    return dict((await uow.db.execute(select(Agent.id, last).where(among(Agent.id, agent_ids)))).all())
