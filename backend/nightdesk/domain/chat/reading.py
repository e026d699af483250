"""Reading a chat, and how far each person has read it."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any

from sqlalchemy import ColumnElement, Row, Select, and_, case, func, literal, select
from sqlalchemy.dialects.postgresql import insert

from nightdesk.domain.access.models import Workspace
from nightdesk.domain.access.rights import Actor, Right, fetch, visible
from nightdesk.domain.chat.models import Chat, Message, ReadCursor, Tag
from nightdesk.domain.desk import Subject, Uow
from nightdesk.domain.inputs import Count, Id, Input
from nightdesk.domain.paging import Listing

LAST_SEQ = func.coalesce(Chat.last_seq, 0)
READ_SEQ = func.greatest(ReadCursor.seq, Chat.cleared_seq, 0)


class ChatReadInput(Input):
    workspace_id: Id
    seq: Count
    """The last message that you were shown."""


def list_messages(actor: Actor, workspace_id: str, after_seq: int | None) -> Listing[Message]:
    actor.require(Right.REVIEW, workspace_id)
    messages = select(Message).where(Message.workspace_id == workspace_id, Message.seq > (after_seq or 0))
    return Listing(messages, (Message.seq,), descending=after_seq is None)


def with_chats(workspaces: Select[*tuple[Any, ...]], user_id: object) -> Select[*tuple[Any, ...]]:
    """Lets a query of workspaces use `LAST_SEQ` and a user's `READ_SEQ`."""
    theirs = and_(ReadCursor.workspace_id == Workspace.id, ReadCursor.user_id == user_id)
    return workspaces.outerjoin_from(Workspace, Chat).outerjoin_from(Workspace, ReadCursor, theirs)


def unread_tag_of(user_id: object) -> ColumnElement[bool]:
    return and_(Tag.tagged_id == user_id, Tag.workspace_id == Workspace.id, Tag.seq > READ_SEQ)


async def find_chats(uow: Uow, actor: Actor, ids: Collection[str]) -> Sequence[Row[*tuple[Any, ...]]]:
    chats = select(
        Workspace.id,
        LAST_SEQ.label("last_seq"),
        READ_SEQ.label("read_seq"),
        func.coalesce(Chat.cleared_seq, 0).label("cleared_seq"),
    )
    seen = with_chats(chats, actor.require_user()).where(Workspace.id.in_(ids), visible(actor, Workspace))
    return (await uow.db.execute(seen)).all()


async def tags_of_messages(uow: Uow, actor: Actor, ids: Collection[str]) -> Sequence[Tag]:
    return (await uow.db.scalars(select(Tag).where(Tag.message_id.in_(ids)))).all()


async def read_chat(uow: Uow, actor: Actor, input: ChatReadInput) -> Workspace:
    """Marks a chat as read through a message, which takes its tags out of your Inbox.
    A cursor never moves back, nor past the latest message."""
    workspace = await fetch(uow, actor, Workspace, input.workspace_id, Right.REVIEW)
    await move_cursors(uow, actor, {workspace.id: input.seq})
    return workspace


async def move_cursors(uow: Uow, actor: Actor, seqs: Mapping[str, int]) -> None:
    user_id = actor.require_user()
    if not seqs:
        return
    wanted = func.least(case(dict(seqs), value=Chat.workspace_id), Chat.last_seq)
    chats = select(Chat.workspace_id, literal(user_id), wanted).where(Chat.workspace_id.in_(seqs))
    moved = insert(ReadCursor).from_select(
        ["workspace_id", "user_id", "seq"], chats.order_by(Chat.workspace_id)
    )
    await uow.db.execute(
        moved.on_conflict_do_update(
            index_elements=["workspace_id", "user_id"],
            set_={"seq": func.greatest(ReadCursor.seq, moved.excluded.seq)},
        )
    )
    uow.changed(Subject.CHAT, user_id)
