"""Starting, updating and finishing a run."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from typing import Annotated, NamedTuple

from pydantic import AfterValidator, Field
from sqlalchemy import func, select, update

from nightdesk.domain.access.models import Token, TokenKind
from nightdesk.domain.access.rights import Actor, Right, fetch
from nightdesk.domain.access.tokens import issue_token
from nightdesk.domain.agents.acting import AsAgent, acting_agent
from nightdesk.domain.agents.idempotency import Idempotent, earlier_result
from nightdesk.domain.agents.models import Agent
from nightdesk.domain.desk import Subject, Uow
from nightdesk.domain.inputs import Text, Time
from nightdesk.domain.refusals import Forbidden
from nightdesk.domain.runs.models import FAILURES, Run, RunStatus, Step, StepKind
from nightdesk.domain.runs.progress import Label, RunUpdateInput, record_progress
from nightdesk.infra.ids import new_id

# The job that holds runs to their routines, and sees to it that each one that ended has its report.
REVIEW_RUNS = "review_runs"
# The periodic job that, among its other work, asks for the reviews that could wait.
KEEP_WATCH = "keep_watch"
_RUNS_A_REVIEW = 100
# Long enough for an exporter to flush, and for a retry.
TOKEN_GRACE = timedelta(minutes=10)

_ENDINGS = (RunStatus.SKIPPED, RunStatus.SUCCEEDED, RunStatus.STOPPED, RunStatus.TIMED_OUT, RunStatus.FAILED)
_BEST_TO_WORST = (RunStatus.RUNNING, *_ENDINGS, RunStatus.MISSED)


def _an_ending(status: RunStatus) -> RunStatus:
    if status not in _ENDINGS:
        raise ValueError(f"must be one of {', '.join(ending.name for ending in _ENDINGS)}")
    return status


class StartedRun(NamedTuple):
    run: Run
    secret: str | None


class RunStartInput(AsAgent, Idempotent):
    workflow: Label | None = None
    """The workflow that this is a run of."""
    worker: Label | None = None
    """The worker that this is a run of."""
    command: Annotated[str, Text(4000)] | None = None
    started_at: Time | None = None
    """Now by default."""
    trace_id: Annotated[str, Field(pattern="^[0-9a-f]{32}$")] | None = None
    """Its OpenTelemetry trace, as 32 lower-case hex digits."""


class RunFinishInput(RunUpdateInput):
    status: Annotated[RunStatus, AfterValidator(_an_ending)]
    """SUCCEEDED, FAILED, STOPPED, TIMED_OUT or SKIPPED."""
    finished_at: Time | None = None
    """Now by default."""
    exit_code: Annotated[int, Field(ge=-(2**31), lt=2**31)] | None = None
    error: Annotated[str, Text(4000, blank=True)] | None = None
    """Why it did not succeed."""
    failed_step: Label | None = None
    """The name of the step that failed."""


async def start_run(uow: Uow, actor: Actor, input: RunStartInput) -> StartedRun:
    """Starts a run and makes its token. Under a run's token it returns that run: one execution is one run."""
    if actor.run_id:
        return StartedRun(await fetch(uow, actor, Run, actor.run_id), None)
    agent = await acting_agent(uow, actor, input)
    run_id = new_id("run")
    if earlier_id := await earlier_result(uow, agent.id, "run_start", input, run_id):
        run = await fetch(uow, actor, Run, earlier_id)
    else:
        named = input.model_dump(include={"workflow", "worker", "command", "trace_id"})
        run = await add_run(uow, agent, RunStatus.RUNNING, input.started_at or uow.now, id=run_id, **named)

    token, secret = issue_token(
        uow,
        TokenKind.RUN,
        run.id,
        actor.organisation_id,
        workspace_id=run.workspace_id,
        agent_id=agent.id,
        run_id=run.id,
        parent_id=actor.token_id,
    )
    token.last_used_at = uow.now
    token.expires_at = run.finished_at and run.finished_at + TOKEN_GRACE
    return StartedRun(run, secret)


async def update_run(uow: Uow, actor: Actor, input: RunUpdateInput) -> Run:
    """Adds to a run. Where it has already ended, its automatic report is rewritten."""
    run = await own_run(uow, actor, input.run_id, lock=True)
    if not await earlier_result(uow, run.agent_id, "run_update", input, run.id):
        await record_progress(uow, run, input)
        announce(uow, actor.organisation_id, [run])
    return run


async def finish_run(uow: Uow, actor: Actor, input: RunFinishInput) -> Run:
    """Ends a run. It may be finished again, by its agent and by its wrapper: the worse status stands."""
    run = await own_run(uow, actor, input.run_id, lock=True)
    if await earlier_result(uow, run.agent_id, "run_finish", input, run.id):
        return run
    await record_progress(uow, run, input)
    finished_at = input.finished_at or (None if run.overdue else run.finished_at) or uow.now
    if run.overdue and run.finished_at and finished_at <= run.finished_at:
        # It ended in time, and only the news was late.
        run.status, run.error = RunStatus.RUNNING, None
    run.overdue = False
    run.status = max(run.status, input.status, key=_BEST_TO_WORST.index)
    run.exit_code = run.exit_code or (run.exit_code if input.exit_code is None else input.exit_code)
    run.error = run.error or input.error or None
    run.failed_step = run.failed_step or input.failed_step or await _last_failed_step(uow, run)
    run.end(finished_at)
    await expire_tokens(uow, run, TOKEN_GRACE)
    announce(uow, actor.organisation_id, [run])
    return run


async def _last_failed_step(uow: Uow, run: Run) -> str | None:
    if run.status not in FAILURES or not run.step_count:
        return None
    failed = select(Step.name).where(Step.run_id == run.id, Step.failed, Step.kind != StepKind.OUTPUT)
    return await uow.db.scalar(failed.order_by(Step.seq.desc()).limit(1))


async def add_run(uow: Uow, agent: Agent, status: RunStatus, started_at: datetime, **columns: object) -> Run:
    run = Run(
        **{"id": new_id("run")} | columns,
        created_at=uow.now,
        workspace_id=agent.workspace_id,
        agent=agent,
        status=status,
        started_at=started_at,
        unreviewed=True,
    )
    uow.db.add(run)
    await uow.db.flush()
    uow.changed(Subject.RUNS, agent.workspace_id)
    return run


async def own_run(uow: Uow, actor: Actor, run_id: str, *, lock: bool = False) -> Run:
    run = await fetch(uow, actor, Run, run_id, Right.RECORD, lock=lock)
    if actor.run_id not in (None, run.id):
        raise Forbidden("a run's token records for its own run only", field="run_id")
    return run


async def expire_tokens(uow: Uow, run: Run, within: timedelta) -> None:
    tokens = update(Token).where(Token.run_id == run.id)
    await uow.db.execute(tokens.values(expires_at=func.least(Token.expires_at, uow.now + within)))


def announce(uow: Uow, organisation_id: str, runs: Sequence[Run], *, can_wait: bool = False) -> None:
    """Tells watchers that these runs changed. Those that have ended are reviewed, by default at once."""
    ended = []
    for run in runs:
        uow.changed(Subject.RUNS, run.workspace_id)
        run.unreviewed = can_wait or run.status is RunStatus.RUNNING
        if run.status not in (RunStatus.RUNNING, RunStatus.SKIPPED):
            ended.append(run.id)
            # A report shows how its run ended.
            uow.changed(Subject.REPORTS, run.workspace_id)
    if can_wait:
        uow.nudges.add(KEEP_WATCH)
    else:
        ask_for_review(uow, organisation_id, ended)


def ask_for_review(uow: Uow, organisation_id: str, run_ids: Sequence[str]) -> None:
    for start in range(0, len(run_ids), _RUNS_A_REVIEW):
        uow.enqueue(REVIEW_RUNS, organisation_id, run_ids=" ".join(run_ids[start : start + _RUNS_A_REVIEW]))
