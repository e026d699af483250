"""A dead agent files nothing, so Nightdesk raises the issue, and resolves it at the next good run."""

from collections.abc import Collection

from sqlalchemy import select

from nightdesk.domain.access.rights import lock_workspace
from nightdesk.domain.agents.models import Agent
from nightdesk.domain.desk import Uow
from nightdesk.domain.issues.models import IS_OPEN, Issue
from nightdesk.domain.issues.raising import filed_its_own, raise_issue, resolve_raised
from nightdesk.domain.reports.standup import cause_of
from nightdesk.domain.runs.models import FAILURES, Run, RunStatus
from nightdesk.infra.terminal import plain

BAD_RUN, SHORTFALL = "bad_run", "shortfall"
_MISSED = "Missed a scheduled run"
_OUTPUT_CHARACTERS = 1500


async def raise_for(uow: Uow, run: Run, output: str) -> None:
    if run.shortfall:
        summary = f"Claimed ok, not verified: {run.shortfall}"
        detail = (
            f"The run ended as a success, but did not deliver what its routine asks for.\n\n{run.shortfall}"
        )
        await raise_issue(uow, run.agent, SHORTFALL, summary=summary, detail=detail, run_id=run.id)
    elif run.status in FAILURES and not await filed_its_own(uow, run.id):
        await _raise_bad_run(uow, run, output, run.id)


async def raise_missed_again(uow: Uow, run: Run) -> None:
    """Misses in a row share a run, but each is an occurrence: one reopens an issue that was resolved."""
    if await uow.db.scalar(select(Issue.id).filter_by(run_id=run.id, cause=BAD_RUN).limit(1)):
        await _raise_bad_run(uow, run, "", None)


async def resolve_recovered(uow: Uow, workspace_id: str, agents: Collection[Agent]) -> None:
    # The lock waits for a review that is raising an issue, which could not be seen from here yet.
    await lock_workspace(uow, workspace_id)
    raised = select(Issue.agent_id).where(Issue.workspace_id == workspace_id, IS_OPEN)
    troubled = set(await uow.db.scalars(raised.where(Issue.cause.in_([BAD_RUN, SHORTFALL]))))
    for agent in agents:
        if agent.id in troubled and await _ended_well(uow, agent):
            await resolve_raised(uow, agent, [BAD_RUN, SHORTFALL])


async def _ended_well(uow: Uow, agent: Agent) -> bool:
    """By when runs ended, not by when they were heard of: an old success excuses no newer failure."""
    judged = select(Run).where(Run.agent_id == agent.id, Run.status.in_([RunStatus.SUCCEEDED, *FAILURES]))
    recent = await uow.db.scalars(judged.order_by(Run.started_at.desc()).limit(20))
    last = max(recent, key=lambda run: (run.finished_at or run.started_at, run.id), default=None)
    return last is not None and last.status is RunStatus.SUCCEEDED and not last.shortfall


async def _raise_bad_run(uow: Uow, run: Run, output: str, run_id: str | None) -> None:
    what = run.workflow or run.worker or "Run"
    summary = {RunStatus.MISSED: _MISSED, RunStatus.TIMED_OUT: f"{what} timed out"}.get(run.status)
    summary = summary or ": ".join(filter(None, [f"{what} failed", cause_of(run)]))
    printed = plain(output).strip()[-_OUTPUT_CHARACTERS:]
    # A card shows the first lines only, and the summary has the exit code already.
    reason = (run.error or printed.rpartition("\n")[2] or cause_of(run) or "The run gave no reason.")[:2000]
    detail = reason if printed in ("", reason) else f"{reason}\n\nIts output ended:\n{printed}"
    await raise_issue(uow, run.agent, BAD_RUN, summary=summary, detail=detail, run_id=run_id)
