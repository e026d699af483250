"""A run past its longest duration is timed out. Nightdesk cannot stop it, so it may still finish."""

from datetime import timedelta

from sqlalchemy import func, select

from nightdesk.domain.desk import Uow
from nightdesk.domain.routines.models import DEFAULT_LONGEST, Routine
from nightdesk.domain.runs.lifecycle import expire_tokens
from nightdesk.domain.runs.models import IS_RUNNING, Run, RunStatus

# How long its token still takes a late finish.
_LATEST_FINISH = timedelta(days=7)
_SECOND = timedelta(seconds=1)


async def end_overdue_runs(uow: Uow) -> list[Run]:
    longest = func.coalesce(Routine.max_duration_seconds, DEFAULT_LONGEST // _SECOND)
    overdue = select(Run, longest).outerjoin(Routine, Routine.agent_id == Run.agent_id)
    overdue = overdue.where(IS_RUNNING, func.extract("epoch", uow.now - Run.started_at) > longest).limit(1000)
    rows = (await uow.db.execute(overdue.with_for_update(of=Run, key_share=True, skip_locked=True))).all()
    for run, seconds in rows:
        _time_out(run, seconds * _SECOND)
        run.overdue = True
        run.end(run.started_at + seconds * _SECOND)
        await expire_tokens(uow, run, _LATEST_FINISH)
    return [run for run, _ in rows]


def hold_to_longest(run: Run, routine: Routine | None) -> None:
    """For a run that ended before it was seen to be overdue, such as one that was spooled."""
    longest = routine.max_duration_seconds * _SECOND if routine else DEFAULT_LONGEST
    if run.status is RunStatus.SUCCEEDED and timedelta(milliseconds=run.duration_ms or 0) > longest:
        _time_out(run, longest)


def _time_out(run: Run, longest: timedelta) -> None:
    units = (("h", 3600), ("min", 60), ("s", 1))
    seconds = longest // _SECOND
    spelt = next(f"{seconds // size} {unit}" for unit, size in units if seconds % size == 0)
    run.status, run.error = RunStatus.TIMED_OUT, f"Still running after its longest duration, {spelt}."
