"""Reports and issues that come with a run's token or id join that run."""

from collections.abc import Collection, Sequence
from typing import TypeVar

from sqlalchemy import func, select, update

from nightdesk.domain.access.models import InWorkspace
from nightdesk.domain.access.rights import Actor, visible
from nightdesk.domain.agents.acting import AsAgent, acting_agent, require_active
from nightdesk.domain.agents.models import Agent
from nightdesk.domain.desk import Uow
from nightdesk.domain.inputs import Id
from nightdesk.domain.paging import MAX_PAGE_SIZE
from nightdesk.domain.refusals import Invalid
from nightdesk.domain.runs.lifecycle import own_run
from nightdesk.domain.runs.models import Run
from nightdesk.domain.slugs import slugify

Joined = TypeVar("Joined", bound=InWorkspace)


class InRun(AsAgent):
    run_id: Id | None = None
    """The run that this belongs to. A run's token decides it."""


async def agent_and_run(uow: Uow, actor: Actor, input: InRun) -> tuple[Agent, Run | None]:
    run_id = input.run_id or actor.run_id
    if run_id is None:
        return await acting_agent(uow, actor, input), None
    run = await own_run(uow, actor, run_id)
    agent = run.agent
    if input.agent and not actor.agent_id and slugify(input.agent) not in (agent.handle, agent.name_slug):
        raise Invalid(f"that run belongs to {agent.name}, not to {input.agent}", field="agent")
    # What joins a run may be what its routine asks of it.
    await uow.db.execute(update(Run).where(Run.id == run.id).values(unreviewed=True))
    return require_active(agent), run


async def rows_of_runs(
    uow: Uow, actor: Actor, model: type[Joined], run_ids: Collection[str]
) -> Sequence[Joined]:
    """The newest reports or issues of each run, newest first."""
    place = func.row_number().over(partition_by=model.__table__.c.run_id, order_by=model.created_at.desc())
    ranked = select(model.id, place.label("place")).where(model.__table__.c.run_id.in_(run_ids)).subquery()
    newest = select(ranked.c.id).where(ranked.c.place <= MAX_PAGE_SIZE)
    query = select(model).where(model.id.in_(newest), visible(actor, model)).order_by(model.created_at.desc())
    return (await uow.db.scalars(query)).all()
