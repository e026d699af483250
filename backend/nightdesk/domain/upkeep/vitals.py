"""Whether the server's own parts are at work: for metrics, the outside ping and `doctor`."""

from dataclasses import dataclass
from datetime import timedelta

from sqlalchemy import ColumnElement, func, select, true

from nightdesk.domain.access.rights import Actor
from nightdesk.domain.desk import Uow
from nightdesk.domain.routines.models import Uptime
from nightdesk.domain.upkeep.failing_jobs import FAILURES_BEFORE_SHOWN, jobs_of
from nightdesk.infra.jobs import Job

# An API says that it is up every two seconds, and a worker ends a round of upkeep as often.
LONGEST_SILENCE = timedelta(seconds=30)
LONGEST_WAIT = timedelta(minutes=2)


@dataclass(frozen=True)
class Queue:
    kind: str
    # Jobs that are due, and that no worker has taken.
    waiting: int
    longest_wait: timedelta
    failing: int


async def read_queues(uow: Uow, among: ColumnElement[bool] | None = None) -> list[Queue]:
    is_due = Job.due_at <= func.now()
    figures = select(
        Job.kind,
        func.count().filter(is_due),
        func.greatest(func.now() - func.min(Job.due_at), timedelta(0)),
        func.count().filter(Job.failures >= FAILURES_BEFORE_SHOWN),
    )
    rows = await uow.db.execute(figures.where(true() if among is None else among).group_by(Job.kind))
    return [Queue(*row) for row in rows]


async def read_own_queues(uow: Uow, actor: Actor) -> list[Queue]:
    actor.require_organisation_admin()
    return await read_queues(uow, await jobs_of(uow, actor))


async def api_is_up(uow: Uow) -> bool:
    return bool(await uow.db.scalar(select(Uptime.until > uow.now - LONGEST_SILENCE)))


async def all_is_working(uow: Uow) -> bool:
    """Agents can report, jobs are being taken, and the rounds that notice a silent agent succeed."""
    stuck = (Job.due_at < func.now() - LONGEST_WAIT) | (
        (Job.every < LONGEST_SILENCE) & (Job.failures >= FAILURES_BEFORE_SHOWN)
    )
    return await api_is_up(uow) and not await uow.db.scalar(select(Job.id).where(stuck).limit(1))
