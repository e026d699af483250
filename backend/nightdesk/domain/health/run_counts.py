"""The list of runs, counted from the daily sums: as quick over a million runs as over a thousand."""

from dataclasses import dataclass, field

from sqlalchemy import Select, func, select

from nightdesk.domain.access.rights import Actor, Right
from nightdesk.domain.desk import Uow
from nightdesk.domain.health.models import RunTally
from nightdesk.domain.paging import Listing
from nightdesk.domain.runs.models import Run, RunStatus
from nightdesk.domain.runs.reading import RunFilter, list_runs


def list_counted_runs(actor: Actor, workspace_id: str, filter: RunFilter) -> Listing[Run]:
    runs = list_runs(actor, workspace_id, filter)
    # The sums take a run that did not deliver for a failed one, so they cannot count by status.
    if filter.status or actor.agent_id or not actor.may(Right.READ, workspace_id):
        return runs
    of_agent = filter.model_dump(include={"agent_id"}, exclude_none=True)
    summed = select(func.sum(RunTally.count)).filter_by(workspace_id=workspace_id, **of_agent)
    return _Summed(runs.rows, runs.order, summed=summed)


@dataclass(frozen=True)
class _Summed(Listing[Run]):
    summed: Select[int] = field(kw_only=True)

    async def count(self, uow: Uow) -> int:
        # In the sums, one missed run stands for several due times.
        missed = self.rows.with_only_columns(func.count()).where(Run.status == RunStatus.MISSED)
        others = self.summed.where(RunTally.status != RunStatus.MISSED)
        total = missed.scalar_subquery() + func.coalesce(others.scalar_subquery(), 0)
        return int(await uow.db.scalar(select(total)) or 0)
