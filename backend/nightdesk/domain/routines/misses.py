"""No run by due time plus grace is a missed run."""

from datetime import datetime, timedelta
from itertools import islice, takewhile

from sqlalchemy import select

from nightdesk.domain.access.models import Workspace
from nightdesk.domain.desk import Subject, Uow
from nightdesk.domain.routines.due import is_resting, last_starts, next_due
from nightdesk.domain.routines.models import Routine, Uptime
from nightdesk.domain.runs.lifecycle import add_run
from nightdesk.domain.runs.models import Run, RunStatus

_ROUTINES_A_PASS = 1000
_MISSES_A_PASS = 5000


async def record_misses(uow: Uow) -> list[Run]:
    if (up := await uow.db.scalar(select(Uptime))) is None:
        return []
    # A deadline is judged only once a server is known to have been up at it.
    waiting = select(Routine, Workspace.is_demo).join(Workspace, Workspace.id == Routine.workspace_id)
    waiting = waiting.where(Routine.check_at <= up.until).order_by(Routine.check_at).limit(_ROUTINES_A_PASS)
    rows = (await uow.db.execute(waiting.with_for_update(of=Routine, skip_locked=True))).all()
    starts = await last_starts(uow, [routine.agent_id for routine, _ in rows]) if rows else {}

    missed = []
    for routine, is_demo in rows:
        start, grace = starts[routine.agent_id], timedelta(seconds=routine.grace_seconds)
        if is_demo or is_resting(routine.agent):
            routine.settled_until, grace = uow.now, timedelta(0)
        elif next_due(routine, start) < up.since:
            routine.settled_until = up.since
        elif dues := _unmet(routine, next_due(routine, start), up.until - grace):
            routine.settled_until = dues[-1]
            missed.append(await _record(uow, routine, dues, grace))
        routine.check_at = next_due(routine, start) + grace
        uow.changed(Subject.AGENTS, routine.workspace_id)
    return missed


def _unmet(routine: Routine, first: datetime, latest: datetime) -> list[datetime]:
    later = takewhile(lambda due: due <= latest, routine.times.times(first))
    return [first, *islice(later, _MISSES_A_PASS)] if first <= latest else []


async def _record(uow: Uow, routine: Routine, dues: list[datetime], grace: timedelta) -> Run:
    """Misses in a row share one run."""
    newest = select(Run).filter_by(agent_id=routine.agent_id).order_by(Run.started_at.desc(), Run.id.desc())
    run = await uow.db.scalar(newest.limit(1).with_for_update(of=Run, key_share=True))
    if run is None or run.status is not RunStatus.MISSED:
        run = await add_run(uow, routine.agent, RunStatus.MISSED, dues[0])
    run.missed_count = (run.missed_count or 0) + len(dues)
    run.finished_at = dues[-1] + grace

    first, last = (
        f"{due.astimezone(routine.times.zone):%Y-%m-%d %H:%M %Z}" for due in (run.started_at, dues[-1])
    )
    when = (
        f"for {first}"
        if run.missed_count == 1
        else f"{run.missed_count:,} times in a row, from {first} to {last}"
    )
    run.error = f"No run came {when} ({routine.schedule})."
    return run
