"""How an agent's or a workflow's runs have gone of late."""

from collections.abc import Collection, Sequence
from datetime import datetime
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, func, select, true

from nightdesk.domain.access.rights import Actor, visible
from nightdesk.domain.agents.models import Agent
from nightdesk.domain.desk import Uow
from nightdesk.domain.periods import Period
from nightdesk.domain.runs.models import FAILURES, Run, RunStatus

RECENT_RUNS = 30
MAX_WORKFLOWS = 500


class Record(NamedTuple):
    key: str
    run_count: int
    success_rate: float | None
    cost_usd: float | None
    unpriced_count: int
    last_started_at: datetime


def _figures() -> list[ColumnElement[Any]]:
    good = func.count().filter(Run.status == RunStatus.SUCCEEDED, Run.shortfall.is_(None))
    # Each due time that was missed counts, though they share a run.
    judged = func.sum(func.coalesce(Run.missed_count, 1)).filter(
        Run.status.in_([RunStatus.SUCCEEDED, *FAILURES])
    )
    ran = Run.status.not_in([RunStatus.MISSED, RunStatus.SKIPPED])
    unpriced = func.count().filter(ran, Run.cost_usd.is_(None))
    return [
        func.count().filter(ran),
        good / judged,
        func.sum(Run.cost_usd),
        unpriced,
        func.max(Run.started_at),
    ]


async def records_of_agents(uow: Uow, actor: Actor, agent_ids: Collection[str]) -> list[Record]:
    runs = select(Run.agent_id, *_figures()).where(Run.agent_id.in_(agent_ids), visible(actor, Run))
    runs = runs.where(Run.started_at >= Period.MONTH.start(uow.now)).group_by(Run.agent_id)
    return [Record._make(row) for row in await uow.db.execute(runs)]


async def records_of_workflows(uow: Uow, actor: Actor, workspace_id: str) -> list[Record]:
    runs = select(Run.workflow, *_figures()).where(
        visible(actor, Run, workspace_id), Run.workflow.is_not(None)
    )
    runs = runs.where(Run.started_at >= Period.MONTH.start(uow.now)).group_by(Run.workflow)
    newest = runs.order_by(func.max(Run.started_at).desc()).limit(MAX_WORKFLOWS)
    return sorted(map(Record._make, await uow.db.execute(newest)), key=lambda record: record.key.casefold())


async def recent_runs(uow: Uow, actor: Actor, agent_ids: Collection[str]) -> Sequence[Run]:
    newest = select(Run.id).where(Run.agent_id == Agent.id).order_by(Run.started_at.desc(), Run.id.desc())
    recent = newest.limit(RECENT_RUNS).lateral()
    ids = select(recent.c.id).select_from(Agent).join(recent, true()).where(Agent.id.in_(agent_ids))
    runs = (
        select(Run).where(Run.id.in_(ids), visible(actor, Run)).order_by(Run.started_at.desc(), Run.id.desc())
    )
    return (await uow.db.scalars(runs)).all()
