"""New messages as they are posted. A follower catches up by `seq`, so a lost hint loses no message."""

from collections.abc import AsyncGenerator, Sequence
from contextlib import aclosing
from functools import partial

from sqlalchemy import select

from nightdesk.domain.access.authentication import Credentials
from nightdesk.domain.access.live import through_outages, wake_ups
from nightdesk.domain.access.rights import Actor
from nightdesk.domain.chat.models import Message
from nightdesk.domain.chat.reading import find_chats
from nightdesk.domain.desk import Desk, Subject
from nightdesk.domain.paging import MAX_PAGE_SIZE


async def posted_messages(
    desk: Desk, credentials: Credentials
) -> AsyncGenerator[tuple[Actor, Sequence[Message]]]:
    sent: dict[str, int] = {}
    began = False
    stream = wake_ups(desk, credentials, lambda actor: [Subject.CHAT.topic(actor.organisation_id)])
    async with aclosing(stream):
        async for wake_up in stream:
            while messages := await through_outages(partial(_next_batch, desk, wake_up.actor, sent)):
                yield wake_up.actor, messages
            if not began:
                began = True
                yield wake_up.actor, []


async def _next_batch(desk: Desk, actor: Actor, sent: dict[str, int]) -> Sequence[Message]:
    """One chat's next messages. A chat that has just come into sight is followed from its present end."""
    async with desk.read() as uow:
        chats = await find_chats(uow, actor, actor.workspace_ids())
        for lost in sent.keys() - {chat.id for chat in chats}:
            del sent[lost]
        for chat in chats:
            if chat.last_seq > sent.setdefault(chat.id, chat.last_seq):
                newer = select(Message).where(Message.workspace_id == chat.id, Message.seq > sent[chat.id])
                messages = (await uow.db.scalars(newer.order_by(Message.seq).limit(MAX_PAGE_SIZE))).all()
                sent[chat.id] = messages[-1].seq if messages else chat.last_seq
                if messages:
                    return messages
    return []
