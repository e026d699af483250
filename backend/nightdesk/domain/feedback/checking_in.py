"""Feedback is given until a run that had it succeeds: twice is better than never."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Annotated

from pydantic import Field
from sqlalchemy import ARRAY, Text, and_, bindparam, func, literal_column, or_, select, true
from sqlalchemy.dialects.postgresql import insert

from nightdesk.domain.access.rights import Actor, visible
from nightdesk.domain.agents.models import Agent
from nightdesk.domain.desk import Subject, Uow
from nightdesk.domain.feedback.items import Feedback, FeedbackKind, feedback_for
from nightdesk.domain.feedback.letter import letter
from nightdesk.domain.feedback.models import Receipt
from nightdesk.domain.inputs import Id, Input, Time
from nightdesk.domain.runs.joining import InRun, agent_and_run
from nightdesk.domain.runs.models import Run, RunStatus

MAX_ITEMS = 50

# Built once, because every wrapped command waits for it.
_ASKING = func.unnest(bindparam("agents", type_=ARRAY(Text))).table_valued("id").render_derived("asking")
_AGENT = literal_column("asking.id", Text)
_WRITTEN = feedback_for(_AGENT)
_SEEN = (
    select(Receipt.about_id)
    .outerjoin(Run)
    .where(Receipt.agent_id == _AGENT, Receipt.about_id == _WRITTEN.c.about_id)
    .where(Receipt.written_at == _WRITTEN.c.written_at)
    # Not by another run that is still running, which may have been killed with no word.
    .where(
        or_(
            Receipt.run_id.is_(None),
            Run.status == RunStatus.SUCCEEDED,
            and_(Receipt.run_id == bindparam("run", type_=Text), ~Receipt.in_file),
        )
    )
)
_OLDEST = (
    select(_WRITTEN)
    .where(~_SEEN.exists())
    .order_by(_WRITTEN.c.written_at, _WRITTEN.c.about_id)
    .limit(MAX_ITEMS + 1)
    .lateral()
)
_UNSEEN = (
    select(_ASKING.c.id, _OLDEST)
    .join_from(_ASKING, _OLDEST, true())
    .order_by(_OLDEST.c.written_at, _OLDEST.c.about_id)
)

_SHOWN_ON = {
    FeedbackKind.GRADE: Subject.REPORTS,
    FeedbackKind.RESOLUTION: Subject.ISSUES,
    FeedbackKind.MESSAGE: Subject.CHAT,
}


class CheckInInput(InRun):
    pass


class GivenFeedbackInput(Input):
    about_id: Id
    written_at: Time


class FeedbackAcknowledgeInput(InRun):
    feedback: Annotated[list[GivenFeedbackInput], Field(max_length=MAX_ITEMS)]
    """From `Agent.unseen`."""


@dataclass(frozen=True)
class CheckIn:
    agent: Agent
    feedback: Sequence[Feedback]
    has_more: bool

    @property
    def paused(self) -> bool:
        return self.agent.paused_at is not None

    @property
    def text(self) -> str:
        return letter(self.agent, self.feedback, has_more=self.has_more)


async def check_in(uow: Uow, actor: Actor, input: CheckInInput) -> CheckIn:
    """Gives an agent what it has not yet seen, oldest first, and says whether it is paused."""
    agent, run = await agent_and_run(uow, actor, input)
    news = await _unseen(uow, agent, run)
    # A paused agent is told to stop, so it needs all this again when it is resumed.
    if not news.paused:
        await _keep_receipts(uow, agent, run, news.feedback, in_file=False)
    return news


async def unseen_by(uow: Uow, agents: Collection[Agent], run: Run | None = None) -> dict[str, CheckIn]:
    """By agent id. The caller has checked who asks."""
    found: dict[str, list[Feedback]] = {agent.id: [] for agent in agents}
    for agent_id, kind, *rest in await uow.rows(_UNSEEN, agents=list(found), run=run and run.id):
        found[agent_id].append(Feedback(FeedbackKind(kind), *rest))
    return {
        agent.id: CheckIn(agent, found[agent.id][:MAX_ITEMS], len(found[agent.id]) > MAX_ITEMS)
        for agent in agents
    }


async def acknowledge(uow: Uow, actor: Actor, input: FeedbackAcknowledgeInput) -> Agent:
    """For a wrapper: records that it handed feedback to a run's command. The command may never open
    the file, so that run's own check-in still gives it."""
    agent, run = await agent_and_run(uow, actor, input)
    handed = {(item.about_id, item.written_at) for item in input.feedback}
    unseen = (await _unseen(uow, agent, run)).feedback
    given = [item for item in unseen if (item.about_id, item.written_at) in handed]
    await _keep_receipts(uow, agent, run, given, in_file=True)
    return agent


async def find_receipts(uow: Uow, actor: Actor, about_ids: Collection[str]) -> Sequence[Receipt]:
    """Less those of runs that crashed, which count as not given."""
    stands = or_(Receipt.run_id.is_(None), Run.status.in_([RunStatus.RUNNING, RunStatus.SUCCEEDED]))
    receipts = select(Receipt).join(Agent).outerjoin(Run, Run.id == Receipt.run_id).order_by(Receipt.read_at)
    query = receipts.where(Receipt.about_id.in_(about_ids), stands, visible(actor, Agent))
    return (await uow.db.scalars(query)).all()


async def _unseen(uow: Uow, agent: Agent, run: Run | None) -> CheckIn:
    return (await unseen_by(uow, [agent], run))[agent.id]


async def _keep_receipts(
    uow: Uow, agent: Agent, run: Run | None, feedback: Sequence[Feedback], *, in_file: bool
) -> None:
    if not feedback:
        return
    given = {"agent_id": agent.id, "read_at": uow.now, "run_id": run and run.id, "in_file": in_file}
    receipts = insert(Receipt).values(
        [given | {"about_id": item.about_id, "written_at": item.written_at} for item in feedback]
    )
    await uow.db.execute(
        receipts.on_conflict_do_update(
            index_elements=["agent_id", "about_id"], set_=dict(receipts.excluded.items())
        )
    )
    for item in feedback:
        uow.changed(_SHOWN_ON[item.kind], agent.workspace_id)
