from collections.abc import Sequence

from sqlalchemy import ColumnElement, or_, select

from nightdesk.domain.access.rights import Actor
from nightdesk.domain.desk import Uow
from nightdesk.domain.people.first_start import first_organisation_id
from nightdesk.infra.jobs import Job

FAILURES_BEFORE_SHOWN = 3


async def jobs_of(uow: Uow, actor: Actor) -> ColumnElement[bool]:
    """An organisation's jobs go to its admins; the server's own go to those of the first organisation."""
    theirs = Job.organisation_id == actor.organisation_id
    if actor.organisation_id == await first_organisation_id(uow):
        return or_(theirs, Job.organisation_id.is_(None))
    return theirs


async def list_failing_jobs(uow: Uow, actor: Actor) -> Sequence[Job]:
    if not actor.is_organisation_admin:
        return []
    failing = select(Job).where(await jobs_of(uow, actor), Job.failures >= FAILURES_BEFORE_SHOWN)
    return (await uow.db.scalars(failing.order_by(Job.created_at).limit(100))).all()
