from collections.abc import Collection, Sequence
from typing import Any

from sqlalchemy import ARRAY, ColumnElement, Row, Text, func, literal, select, true
from sqlalchemy.dialects.postgresql import aggregate_order_by
from sqlalchemy.orm import InstrumentedAttribute

from nightdesk.domain.access.rights import Actor, visible
from nightdesk.domain.desk import Uow
from nightdesk.domain.inputs import Id, Input
from nightdesk.domain.paging import MAX_PAGE_SIZE, Listing
from nightdesk.domain.refusals import Invalid
from nightdesk.domain.runs.models import Run, RunAccount, RunStatus, Step, StepKind
from nightdesk.domain.snapshots import Snapshots
from nightdesk.infra.tables import among

RECENT_RUNS = 30
_HEAD_CHARACTERS = 4000
_TAIL_CHARACTERS = 12_000


class RunFilter(Input):
    agent_id: Id | None = None
    status: RunStatus | None = None


def list_runs(actor: Actor, workspace_id: str, filter: RunFilter) -> Listing[Run]:
    runs = (
        select(Run).where(visible(actor, Run, workspace_id)).filter_by(**filter.model_dump(exclude_none=True))
    )
    return Listing(runs, (Run.started_at, Run.id))


def list_workflow_runs(actor: Actor, workspace_id: str, names: Collection[str]) -> Listing[Run]:
    runs = select(Run).where(visible(actor, Run, workspace_id), Run.workflow.in_(names))
    return Listing(runs, (Run.started_at, Run.id))


def list_steps(run: Run) -> Listing[Step]:
    return Listing(select(Step).where(Step.run_id == run.id), (Step.seq,), descending=False)


async def steps_at(uow: Uow, _: Actor, run: Run, seqs: Collection[int]) -> Sequence[Step]:
    if len(seqs) > MAX_PAGE_SIZE:
        raise Invalid(f"seqs may name at most {MAX_PAGE_SIZE} steps", field="seqs")
    return (await uow.db.scalars(list_steps(run).rows.where(Step.seq.in_(seqs)).order_by(Step.seq))).all()


async def find_accounts(uow: Uow, actor: Actor, run_ids: Collection[str]) -> Sequence[RunAccount]:
    query = select(RunAccount).join(Run).where(Run.id.in_(run_ids), visible(actor, Run))
    return (await uow.db.scalars(query)).all()


async def known_costs(uow: Uow, actor: Actor, run_ids: Collection[str]) -> Sequence[Row[str, float | None]]:
    costs = select(Step.run_id, func.sum(Step.cost_usd).label("cost_usd")).join(Run).group_by(Step.run_id)
    return (await uow.db.execute(costs.where(Run.id.in_(run_ids), visible(actor, Run), Step.counted))).all()


async def latest_runs(uow: Uow, actor: Actor, agent_ids: Collection[str]) -> Sequence[Run]:
    return await recent_runs(uow, actor, agent_ids, 1)


async def recent_runs(
    uow: Uow, actor: Actor, agent_ids: Collection[str], count: int = RECENT_RUNS
) -> Sequence[Run]:
    return await _newest_of_each(uow, visible(actor, Run), Run.agent_id, agent_ids, count)


async def recent_workflow_runs(
    uow: Uow, workflows: Collection[tuple[str, tuple[str, ...]]]
) -> dict[tuple[str, tuple[str, ...]], list[Run]]:
    """A workflow is given as its workspace, which the caller sees, and the spellings of its name."""
    recent = {workflow: list[Run]() for workflow in workflows}
    for workspace_id in {workspace_id for workspace_id, _ in workflows}:
        here = [names for id, names in workflows if id == workspace_id]
        names_of = {name: names for names in here for name in names}
        for run in await _newest_of_each(
            uow, Run.workspace_id == workspace_id, Run.workflow, names_of, RECENT_RUNS
        ):
            recent[workspace_id, names_of[run.workflow or ""]].append(run)
    return {workflow: runs[:RECENT_RUNS] for workflow, runs in recent.items()}


async def _newest_of_each(
    uow: Uow,
    seen: ColumnElement[bool],
    column: InstrumentedAttribute[Any],
    values: Collection[str],
    count: int,
) -> Sequence[Run]:
    order = Run.started_at.desc(), Run.id.desc()
    each = func.unnest(literal(list(values), ARRAY(Text))).table_valued("value").render_derived()
    # With an agent, the workspace would only tempt PostgreSQL into the wrong index.
    within = true() if column is Run.agent_id else seen
    newest = select(Run.id).where(column == each.c.value, within).order_by(*order).limit(count).lateral()
    ids = select(newest.c.id).select_from(each).join(newest, true())
    return await Snapshots(Run, select(Run).where(Run.id.in_(ids), seen).order_by(*order)).read(uow)


async def outputs_of(uow: Uow, run_ids: Collection[str]) -> dict[str, str]:
    """All that each run printed, or its head and tail."""
    lines = func.string_agg(func.rtrim(Step.output, "\n"), aggregate_order_by(literal("\n"), Step.seq))
    printed = select(Step.run_id, lines.label("text")).where(
        among(Step.run_id, run_ids), Step.kind == StepKind.OUTPUT
    )
    run_id, text = printed.group_by(Step.run_id).subquery().c
    kept = _HEAD_CHARACTERS + _TAIL_CHARACTERS
    ends = select(run_id, func.length(text), func.left(text, kept), func.right(text, _TAIL_CHARACTERS))
    return {
        id: head
        if length <= kept
        else f"{head[:_HEAD_CHARACTERS]}\n[… {length - kept:,} characters are on the run's page …]\n{tail}"
        for id, length, head, tail in await uow.db.execute(ends)
        if length
    }
