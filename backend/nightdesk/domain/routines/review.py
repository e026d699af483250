"""What follows a change to some runs of one workspace: their verdicts, reports and issues. Safe to repeat."""

from collections.abc import Sequence

from sqlalchemy import select

from nightdesk.domain.access.models import Workspace
from nightdesk.domain.desk import Subject, Uow
from nightdesk.domain.reports.automatic import write_automatic_reports
from nightdesk.domain.routines.deliveries import shortfall_of
from nightdesk.domain.routines.escalation import raise_for, resolve_recovered
from nightdesk.domain.routines.models import Limits, Routine
from nightdesk.domain.routines.overruns import check_limits
from nightdesk.domain.routines.timeouts import hold_to_longest
from nightdesk.domain.runs.models import Run, RunStatus
from nightdesk.domain.runs.reading import outputs_of
from nightdesk.infra.tables import among


async def review_runs(uow: Uow, run_ids: str) -> None:
    # This lock also waits for a report of the run's own that is being inserted.
    locked = select(Run).where(among(Run.id, run_ids.split())).order_by(Run.id).with_for_update(of=Run)
    runs = (await uow.db.scalars(locked)).all()
    if not runs:
        return None
    workspace = await uow.db.get_one(Workspace, runs[0].workspace_id)
    ended = [run for run in runs if run.status not in (RunStatus.RUNNING, RunStatus.SKIPPED)]
    outputs = await outputs_of(uow, [run.id for run in ended])
    if workspace.is_demo:
        return await write_automatic_reports(uow, ended, outputs)

    latest = {run.agent_id: run for run in runs}
    routines = {
        r.agent_id: r for r in await uow.db.scalars(select(Routine).where(among(Routine.agent_id, latest)))
    }
    await _judge(uow, ended, routines)
    await write_automatic_reports(uow, ended, outputs)
    for run in sorted(ended, key=lambda run: run.finished_at or uow.now):
        await raise_for(uow, run, outputs.get(run.id, ""))
    await resolve_recovered(uow, workspace.id, {run.agent for run in ended})

    limits = {
        row.agent_id: row
        for row in await uow.db.scalars(select(Limits).where(among(Limits.agent_id, latest)))
    }
    for agent_id in routines.keys() | limits.keys():
        await check_limits(uow, latest[agent_id], routines.get(agent_id), limits.get(agent_id))


async def _judge(uow: Uow, runs: Sequence[Run], routines: dict[str, Routine]) -> None:
    for run in runs:
        before = run.status, run.shortfall
        routine = routines.get(run.agent_id)
        if routine and (run.finished_at or uow.now) < routine.created_at:
            routine = None
        hold_to_longest(run, routine)
        claims_success = run.status is RunStatus.SUCCEEDED
        run.shortfall = await shortfall_of(uow, run, routine) if routine and claims_success else None
        if (run.status, run.shortfall) != before:
            uow.changed(Subject.RUNS, run.workspace_id)
            uow.changed(Subject.REPORTS, run.workspace_id)
