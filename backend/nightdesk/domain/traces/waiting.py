"""Spans that wait for an AI span, and runs that wait for their root span."""

from collections.abc import Collection, Sequence
from datetime import timedelta

from pydantic import TypeAdapter
from sqlalchemy import bindparam, delete, func, select
from sqlalchemy.dialects.postgresql import insert

from nightdesk.domain.desk import Uow
from nightdesk.domain.runs.models import IS_RUNNING, Run, RunStatus, Step
from nightdesk.domain.traces.conventions import Span
from nightdesk.domain.traces.models import HeldSpan
from nightdesk.infra.tables import one_of

QUIET = timedelta(minutes=10)
HELD_FOR = timedelta(hours=24)

_SPAN = TypeAdapter(Span)
_RELEASE = (
    delete(HeldSpan)
    .where(HeldSpan.workspace_id == bindparam("workspace"), one_of(HeldSpan.trace_id, "traces"))
    # Unknown, and so not false, where either side names no agent.
    .where((HeldSpan.sender_id == bindparam("sender")).is_not(False))
    .returning(HeldSpan.content)
)


async def hold(uow: Uow, workspace_id: str, sender_id: str | None, spans: Sequence[Span]) -> None:
    shared = {"workspace_id": workspace_id, "sender_id": sender_id, "created_at": uow.now}
    rows = [
        shared | {"trace_id": span.trace_id, "span_id": span.span_id, "content": _SPAN.dump_json(span)}
        for span in spans
    ]
    if rows:
        await uow.db.execute(insert(HeldSpan).on_conflict_do_nothing(), rows)


async def release(
    uow: Uow, workspace_id: str, sender_id: str | None, trace_ids: Collection[str]
) -> list[Span]:
    rows = await uow.rows(_RELEASE, workspace=workspace_id, traces=list(trace_ids), sender=sender_id)
    return [_SPAN.validate_json(content) for (content,) in rows]


async def drop_held_spans(uow: Uow) -> None:
    await uow.db.execute(delete(HeldSpan).where(HeldSpan.created_at < uow.now - HELD_FOR))


async def end_quiet_runs(uow: Uow) -> Sequence[Run]:
    """How such a run went is unknown, so it is stopped. Its root span may still come and tell."""
    quiet = select(Run).where(IS_RUNNING, Run.last_span_at < uow.now - QUIET).limit(100)
    runs = (await uow.db.scalars(quiet.with_for_update(of=Run, key_share=True, skip_locked=True))).all()
    for run in runs:
        ends = Step.started_at + func.coalesce(Step.duration_ms, 0) * timedelta(milliseconds=1)
        run.end(await uow.db.scalar(select(func.max(ends)).where(Step.run_id == run.id)) or run.started_at)
        run.status, run.error = RunStatus.STOPPED, "Its trace went quiet for ten minutes, with no root span."
    return runs
