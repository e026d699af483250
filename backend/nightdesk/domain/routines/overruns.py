"""An agent that runs far more often than its routine, or spends past its budget."""

from datetime import datetime, time, timedelta
from itertools import islice, takewhile
from zoneinfo import ZoneInfo

from sqlalchemy import func, select

from nightdesk.domain.agents.pausing import pause
from nightdesk.domain.desk import Uow
from nightdesk.domain.issues.models import IssueSeverity
from nightdesk.domain.issues.raising import raise_issue
from nightdesk.domain.reports.standup import dollars
from nightdesk.domain.routines.models import Limits, Routine
from nightdesk.domain.runs.models import Run, RunStatus

RUN_RATE, BUDGET = "run_rate", "budget"
# Far above is more than five times the routine's, and more than some retries and trials by hand.
_TIMES_THE_ROUTINE = 5
_WINDOWS = (("hour", timedelta(hours=1), 10), ("24 hours", timedelta(hours=24), 24))


async def check_limits(uow: Uow, run: Run, routine: Routine | None, limits: Limits | None) -> None:
    """`run` is the agent's latest, which the issue then points to."""
    if run.agent.paused_at:
        return
    overruns = {
        (RUN_RATE, "Runs far more often than its routine"): routine and await _rate(uow, routine),
        (BUDGET, "Spent more than its daily budget"): limits and await _spending(uow, run, routine, limits),
    }
    for (cause, summary), detail in overruns.items():
        if not detail:
            continue
        if limits and limits.pause_when_exceeded:
            pause(uow, run.agent, detail)
            detail += " Nightdesk has paused it."
        await raise_issue(
            uow, run.agent, cause, summary=summary, detail=detail, severity=IssueSeverity.HIGH, run_id=run.id
        )


async def _rate(uow: Uow, routine: Routine) -> str | None:
    # What came before the routine, or before an operator resumed the agent, is not held against it.
    fresh = max(routine.created_at, routine.agent.resumed_at or routine.created_at)
    counts = [func.count().filter(Run.started_at >= uow.now - length) for _, length, _ in _WINDOWS]
    ran = select(*counts).where(
        Run.agent_id == routine.agent_id,
        Run.started_at >= max(fresh, uow.now - _WINDOWS[-1][1]),
        Run.status.not_in([RunStatus.MISSED, RunStatus.SKIPPED]),
    )
    for (name, length, floor), count in zip(_WINDOWS, (await uow.db.execute(ran)).one(), strict=True):
        if count > floor:
            dues = takewhile(lambda due: due <= uow.now, routine.times.times(uow.now - length))
            expected = len(list(islice(dues, count // _TIMES_THE_ROUTINE + 1)))
            if count > expected * _TIMES_THE_ROUTINE:
                return f"It started {count:,} runs in the last {name}, and its routine is {routine.schedule}."
    return None


async def _spending(uow: Uow, run: Run, routine: Routine | None, limits: Limits) -> str | None:
    zone = ZoneInfo(routine.timezone if routine else run.agent.timezone)
    today = uow.now.astimezone(zone).date()
    if limits.daily_budget_usd is None or limits.budget_passed_on == today:
        return None
    midnight = datetime.combine(today, time(), zone)
    # A run's cost counts on the day that it ends.
    costs = select(func.sum(Run.cost_usd)).where(
        Run.agent_id == run.agent_id,
        Run.started_at >= midnight - timedelta(days=2),
        func.coalesce(Run.finished_at, uow.now) >= midnight,
    )
    spent = round(await uow.db.scalar(costs) or 0, 6)
    if spent <= limits.daily_budget_usd:
        return None
    limits.budget_passed_on = today
    return f"It has spent {dollars(spent)} today, and its daily budget is {dollars(limits.daily_budget_usd)}."
