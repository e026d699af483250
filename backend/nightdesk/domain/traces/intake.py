"""Takes an export of spans, in the same few statements however many traces it holds."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field

from sqlalchemy import Text, bindparam, func, or_, select, update

from nightdesk.domain.access.rights import Actor, visible
from nightdesk.domain.agents.models import Agent
from nightdesk.domain.desk import Uow
from nightdesk.domain.refusals import Refusal
from nightdesk.domain.runs.lifecycle import announce
from nightdesk.domain.runs.models import Run, RunAccount, RunStatus, Step
from nightdesk.domain.signals.recording import add_signals
from nightdesk.domain.traces.conventions import Span
from nightdesk.domain.traces.naming import Agents, drop_if_unused
from nightdesk.domain.traces.transcript import Transcript
from nightdesk.domain.traces.tree import Node
from nightdesk.domain.traces.waiting import hold, release
from nightdesk.infra.ids import new_id
from nightdesk.infra.tables import among, one_of

# OpenTelemetry's own name for a service that states none.
_UNNAMED = "unknown_service"

# More than this in one export are a stream, whose reviews cost far less in large batches.
_RUNS_REVIEWED_AT_ONCE = 10

_TAKE_TURN = select(func.pg_advisory_xact_lock(func.hashtextextended(bindparam("name", type_=Text), 0)))
# The workspace is left out, so that PostgreSQL never reads all its runs to find these.
_MEANT = select(Run.id).where(or_(one_of(Run.id, "ids"), one_of(Run.trace_id, "trace_ids")))

Traces = dict[str, list[Span]]


@dataclass
class Rejections:
    count: int = 0
    reasons: dict[str, None] = field(default_factory=dict)

    def add(self, count: int, reason: str) -> None:
        self.count += count
        self.reasons[reason] = None


async def take_spans(
    uow: Uow, actor: Actor, workspace_id: str, spans: Iterable[Span], rejections: Rejections
) -> None:
    """The caller has checked that `actor` may record in the workspace."""
    traces: Traces = defaultdict(list)
    for span in spans:
        traces[span.trace_id].append(span)
    # A workspace's exports take turns, so two of them never both find a trace new.
    await uow.rows(_TAKE_TURN, name=f"traces {workspace_id}")
    joined = await _runs_of(uow, actor, workspace_id, traces, rejections)
    plain = [id for id in traces if id not in joined and not any(span.is_ai for span in traces[id])]
    await hold(uow, workspace_id, actor.agent_id, [span for id in plain for span in traces.pop(id)])
    for span in await release(uow, workspace_id, actor.agent_id, traces):
        traces[span.trace_id].append(span)

    by_run: dict[Run | str, list[Span]] = defaultdict(list)
    for trace_id, trace in traces.items():
        by_run[joined.get(trace_id, trace_id)] += trace
    stored = await _transcripts(uow, set(joined.values()))
    agents, changed, left = Agents(uow, actor, workspace_id), [], set[Agent]()
    await agents.look_up(span.agent_name or span.service for trace in by_run.values() for span in trace)
    with uow.db.no_autoflush:
        for key, trace in by_run.items():
            transcript = stored[key.id] if isinstance(key, Run) else _new(uow, workspace_id, trace[0])
            try:
                if unseen := transcript.unseen(trace):
                    name = transcript.add(unseen, uow.now).agent_name()
                    left |= await _attribute(
                        transcript.run, agents, name, unseen, is_new=isinstance(key, str)
                    )
                    changed.append(transcript)
            except Refusal as refusal:
                rejections.add(len(trace), refusal.message)
    await _write(uow, actor, changed)
    for agent in left:
        await drop_if_unused(uow, agent)


async def _runs_of(
    uow: Uow, actor: Actor, workspace_id: str, traces: Traces, rejections: Rejections
) -> dict[str, Run]:
    """The run that each trace joins: the token's, the one that it names, or the one that is in it."""
    named = {
        trace_id: run_id
        for trace_id, trace in traces.items()
        if (run_id := actor.run_id or next(filter(None, (span.run_id for span in trace)), None))
    }
    runs: Sequence[Run] = []
    if meant := await uow.rows(
        _MEANT, ids=list(named.values()), trace_ids=list(traces.keys() - named.keys())
    ):
        query = select(Run).where(
            among(Run.id, (id for (id,) in meant)), visible(actor, Run, workspace_id).is_(True)
        )
        runs = (await uow.db.scalars(query.order_by(Run.id).with_for_update(of=Run, key_share=True))).all()
    by_id = {run.id: run for run in runs}
    joined = {run.trace_id: run for run in runs if run.trace_id and run.trace_id in traces}
    for trace_id, run_id in named.items():
        if run_id in by_id:
            joined[trace_id] = by_id[run_id]
        else:
            rejections.add(len(traces.pop(trace_id)), "nightdesk.run.id names no run here")
    return joined


async def _transcripts(uow: Uow, runs: set[Run]) -> dict[str, Transcript]:
    if not runs:
        return {}
    ids = [run.id for run in runs]
    found = await uow.db.scalars(select(RunAccount).where(among(RunAccount.run_id, ids)))
    accounts = {account.run_id: account for account in found}
    nodes = defaultdict(list)
    columns = (getattr(Step, name) for name in Node._fields)
    for run_id, *values in await uow.db.execute(select(Step.run_id, *columns).where(among(Step.run_id, ids))):
        nodes[run_id].append(Node._make(values))
    return {
        run.id: Transcript(run, accounts.get(run.id) or RunAccount.empty(run.id), nodes[run.id])
        for run in runs
    }


def _new(uow: Uow, workspace_id: str, span: Span) -> Transcript:
    run = Run(
        id=new_id("run"),
        created_at=uow.now,
        workspace_id=workspace_id,
        status=RunStatus.RUNNING,
        trace_id=span.trace_id,
        traced=True,
        started_at=span.started_at,
        step_count=0,
        transcript_characters=0,
    )
    return Transcript(run, RunAccount.empty(run.id))


async def _attribute(
    run: Run, agents: Agents, name: str | None, spans: Sequence[Span], *, is_new: bool
) -> set[Agent]:
    """Gives a run to its agent. Returns the agent that it leaves, where late spans name another."""
    root_service = next((span.service for span in spans if not span.parent_id), None)
    if is_new:
        run.agent = await agents.called(name or root_service or spans[0].service or _UNNAMED)
    elif run.traced and (name := name or root_service):
        before = run.agent
        # A name that cannot be used is no reason to lose the end of a run that has one.
        with suppress(Refusal):
            run.agent = await agents.called(name)
        return {before} - {run.agent}
    return set()


async def _write(uow: Uow, actor: Actor, transcripts: Sequence[Transcript]) -> None:
    if not transcripts:
        return
    runs = [transcript.run for transcript in transcripts]
    announce(uow, actor.organisation_id, runs, can_wait=len(runs) > _RUNS_REVIEWED_AT_ONCE)
    new = [transcript for transcript in transcripts if transcript.run not in uow.db]
    await uow.insert_all(Run, [vars(each.run) | {"agent_id": each.run.agent.id} for each in new])
    accounts = [transcript.account for transcript in transcripts]
    await uow.insert_all(RunAccount, [vars(account) for account in accounts if account not in uow.db])
    await uow.insert_all(Step, [row for transcript in transcripts for row in transcript.added])
    if recounted := [row for transcript in transcripts for row in transcript.recounted]:
        await uow.db.execute(update(Step), recounted)
    for transcript in transcripts:
        await add_signals(uow, transcript.run.agent, transcript.run.id, transcript.signals)
