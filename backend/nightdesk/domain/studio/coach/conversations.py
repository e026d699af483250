"""Starting a conversation, asking, stopping and following. A conversation is its author's alone."""

from collections.abc import AsyncGenerator, Collection, Sequence
from typing import Any

from sqlalchemy import delete, func, select

from nightdesk.domain.access.authentication import Credentials
from nightdesk.domain.access.live import states
from nightdesk.domain.access.rights import Actor, Right, find_all, lock_workspace, visible
from nightdesk.domain.desk import Desk, Subject, Uow
from nightdesk.domain.inputs import ById, Id, Input
from nightdesk.domain.issues.models import Issue
from nightdesk.domain.model_keys.choosing import NoModel, default_model
from nightdesk.domain.model_keys.pacing import enqueue_long_job
from nightdesk.domain.paging import Listing
from nightdesk.domain.refusals import Conflict, LimitReached, NotFound
from nightdesk.domain.studio.briefing import Question, TopicInput, fetch_topic
from nightdesk.domain.studio.models import CoachTurnStatus, Conversation, Turn
from nightdesk.infra.ids import is_id, new_id

ANSWER = "coach_answer"
MAX_TURNS = 30
MAX_ANSWERS_AT_ONCE = 4

_IS_RUNNING = Turn.status == CoachTurnStatus.RUNNING


class CoachStartInput(TopicInput):
    """An item, an issue, or both. With only an issue, the item is the definition of whatever raised it."""


class CoachAskInput(Input):
    conversation_id: Id
    question: Question


async def start_conversation(uow: Uow, actor: Actor, input: CoachStartInput) -> Conversation:
    """Starts a conversation with the coach, or returns your empty one on that topic. It calls no model."""
    workspace_id, item, issue = await fetch_topic(uow, actor, input)
    topic = {"user_id": actor.require_user(), "item_id": item and item.id, "issue_id": issue and issue.id}
    empty = select(Conversation).filter_by(workspace_id=workspace_id, title=None, **topic)
    conversation = await uow.db.scalar(empty.limit(1)) or Conversation(
        id=new_id("con"), workspace_id=workspace_id, **topic
    )
    conversation.created_at = uow.now
    uow.db.add(conversation)
    return conversation


async def ask_coach(uow: Uow, actor: Actor, input: CoachAskInput) -> Turn:
    """Has the organisation's default model answer, at the workspace's cost. Follow it with `coachTurn`."""
    conversation = await _own(uow, actor, input.conversation_id)
    model = await default_model(uow, actor.organisation_id)
    if model is None:
        raise NoModel
    await lock_workspace(uow, conversation.workspace_id)
    running = select(Turn.conversation_id).where(Turn.workspace_id == conversation.workspace_id, _IS_RUNNING)
    busy = (await uow.db.scalars(running)).all()
    if conversation.id in busy:
        raise Conflict("the coach is still answering; wait, or stop it")
    if len(busy) >= MAX_ANSWERS_AT_ONCE:
        raise LimitReached(f"the coach is already writing {len(busy)} answers here; ask again in a moment")
    if (
        await uow.db.scalar(select(func.count()).where(Turn.conversation_id == conversation.id)) or 0
    ) >= MAX_TURNS:
        raise LimitReached(f"a conversation holds at most {MAX_TURNS} questions; start another")
    turn = Turn(
        id=new_id("trn"),
        created_at=uow.now,
        workspace_id=conversation.workspace_id,
        conversation_id=conversation.id,
        question=input.question,
        status=CoachTurnStatus.RUNNING,
        model_name=model.name,
    )
    uow.db.add(turn)
    if conversation.title is None:
        issue = await uow.db.get(Issue, conversation.issue_id) if conversation.issue_id else None
        conversation.title = " ".join((issue.summary if issue else input.question).split())[:120]
    enqueue_long_job(uow, ANSWER, actor.organisation_id, turn.id)
    uow.changed(Subject.STUDIO, conversation.workspace_id)
    return turn


async def stop_coach(uow: Uow, actor: Actor, input: ById) -> Conversation:
    """Stops the answer that is being written in a conversation. What was said and proposed is kept."""
    conversation = await _own(uow, actor, input.id)
    running = select(Turn).filter_by(conversation_id=conversation.id).where(_IS_RUNNING)
    for turn in await uow.db.scalars(running.with_for_update(key_share=True)):
        turn.status = CoachTurnStatus.STOPPED
        uow.changed(Subject.STUDIO, conversation.workspace_id, turn.id)
    return conversation


async def delete_conversation(uow: Uow, actor: Actor, input: ById) -> str:
    """Deletes a conversation of yours. The edits that it proposed stay."""
    conversation = await _own(uow, actor, input.id)
    await uow.db.execute(delete(Conversation).filter_by(id=conversation.id))
    uow.changed(Subject.STUDIO, conversation.workspace_id)
    return conversation.id


def list_conversations(actor: Actor, workspace_id: str, item_id: str | None = None) -> Listing[Conversation]:
    actor.require(Right.REVIEW, workspace_id)
    own = select(Conversation).filter_by(user_id=actor.user_id, **({"item_id": item_id} if item_id else {}))
    asked = own.where(visible(actor, Conversation, workspace_id), Conversation.title.is_not(None))
    return Listing(asked, (Conversation.created_at, Conversation.id))


async def find_conversations(uow: Uow, actor: Actor, ids: Collection[str]) -> list[Conversation]:
    return [each for each in await find_all(uow, actor, Conversation, ids) if each.user_id == actor.user_id]


async def turns_of(uow: Uow, actor: Actor, conversation_ids: Collection[str]) -> Sequence[Turn]:
    query = select(Turn).where(Turn.conversation_id.in_(conversation_ids), visible(actor, Turn))
    return (await uow.db.scalars(query.order_by(Turn.created_at))).all()


def follow_turn(desk: Desk, credentials: Credentials, turn_id: str) -> AsyncGenerator[tuple[Actor, Any]]:
    """As plain rows, which compare by value."""

    async def read(uow: Uow, actor: Actor) -> Any:
        query = select(*Turn.__table__.c).join(Conversation).where(Conversation.user_id == actor.user_id)
        query = query.where(Turn.id == turn_id, visible(actor, Turn))
        if not is_id(turn_id) or (turn := (await uow.db.execute(query)).first()) is None:
            raise NotFound("turn not found")
        return turn

    return states(desk, credentials, [Subject.STUDIO.topic(turn_id)], read, ("turn", turn_id))


async def _own(uow: Uow, actor: Actor, conversation_id: str) -> Conversation:
    for conversation in await find_conversations(uow, actor, [conversation_id]):
        return conversation
    raise NotFound("conversation not found")
