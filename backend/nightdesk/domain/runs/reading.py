from collections.abc import Collection, Sequence

from sqlalchemy import select, true

from nightdesk.domain.access.rights import Actor, visible
from nightdesk.domain.agents.models import Agent
from nightdesk.domain.desk import Uow
from nightdesk.domain.inputs import Id, Input
from nightdesk.domain.paging import Listing
from nightdesk.domain.runs.models import Run, RunAccount, RunStatus, Step


class RunFilter(Input):
    agent_id: Id | None = None
    status: RunStatus | None = None


def list_runs(actor: Actor, workspace_id: str, filter: RunFilter) -> Listing[Run]:
    runs = (
        select(Run).where(visible(actor, Run, workspace_id)).filter_by(**filter.model_dump(exclude_none=True))
    )
    return Listing(runs, (Run.started_at, Run.id))


def list_steps(run: Run) -> Listing[Step]:
    return Listing(select(Step).where(Step.run_id == run.id), (Step.seq,), descending=False)


async def find_accounts(uow: Uow, actor: Actor, run_ids: Collection[str]) -> Sequence[RunAccount]:
    query = select(RunAccount).join(Run).where(Run.id.in_(run_ids), visible(actor, Run))
    return (await uow.db.scalars(query)).all()


async def latest_runs(uow: Uow, actor: Actor, agent_ids: Collection[str]) -> Sequence[Run]:
    newest = select(Run.id).where(Run.agent_id == Agent.id).order_by(Run.started_at.desc(), Run.id.desc())
    latest = newest.limit(1).lateral()
    ids = select(latest.c.id).select_from(Agent).join(latest, true()).where(Agent.id.in_(agent_ids))
    return (await uow.db.scalars(select(Run).where(Run.id.in_(ids), visible(actor, Run)))).all()
