from collections.abc import Collection, Sequence

from sqlalchemy import Row, func, literal, select, true
from sqlalchemy.dialects.postgresql import aggregate_order_by

from nightdesk.domain.access.rights import Actor, visible
from nightdesk.domain.agents.models import Agent
from nightdesk.domain.desk import Uow
from nightdesk.domain.inputs import Id, Input
from nightdesk.domain.paging import Listing
from nightdesk.domain.runs.models import Run, RunAccount, RunStatus, Step, StepKind
from nightdesk.domain.runs.progress import Label
from nightdesk.infra.tables import among

_HEAD_CHARACTERS = 4000
_TAIL_CHARACTERS = 12_000


class RunFilter(Input):
    agent_id: Id | None = None
    status: RunStatus | None = None
    workflow: Label | None = None
    worker: Label | None = None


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


async def known_costs(uow: Uow, actor: Actor, run_ids: Collection[str]) -> Sequence[Row[str, float | None]]:
    costs = select(Step.run_id, func.sum(Step.cost_usd).label("cost_usd")).join(Run).group_by(Step.run_id)
    return (await uow.db.execute(costs.where(Run.id.in_(run_ids), visible(actor, Run), Step.counted))).all()


async def latest_runs(uow: Uow, actor: Actor, agent_ids: Collection[str]) -> Sequence[Run]:
    newest = select(Run.id).where(Run.agent_id == Agent.id).order_by(Run.started_at.desc(), Run.id.desc())
    latest = newest.limit(1).lateral()
    ids = select(latest.c.id).select_from(Agent).join(latest, true()).where(Agent.id.in_(agent_ids))
    return (await uow.db.scalars(select(Run).where(Run.id.in_(ids), visible(actor, Run)))).all()


async def outputs_of(uow: Uow, run_ids: Collection[str]) -> dict[str, str]:
    """All that each run printed, or its head and tail."""
    lines = func.string_agg(func.rtrim(Step.output, "\n"), aggregate_order_by(literal("\n"), Step.seq))
    printed = select(Step.run_id, lines.label("text")).where(
        among(Step.run_id, run_ids), Step.kind == StepKind.OUTPUT
    )
    run_id, text = printed.group_by(Step.run_id).subquery().c
    kept = _HEAD_CHARACTERS + _TAIL_CHARACTERS
    ends = select(run_id, func.length(text), func.left(text, kept), func.right(text, _TAIL_CHARACTERS))
    return {
        id: head
        if length <= kept
        else f"{head[:_HEAD_CHARACTERS]}\n[… {length - kept:,} characters are on the run's page …]\n{tail}"
        for id, length, head, tail in await uow.db.execute(ends)
        if length
    }
