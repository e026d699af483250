from typing import Annotated

from pydantic import Field

from nightdesk.domain.access.rights import Actor
from nightdesk.domain.chat.reading import ChatReadInput, move_cursors
from nightdesk.domain.desk import Uow
from nightdesk.domain.inbox.view import Inbox, read_inbox
from nightdesk.domain.inputs import Input
from nightdesk.domain.workspaces.lifecycle import MAX_WORKSPACES


class InboxMarkTagsReadInput(Input):
    shown: Annotated[list[ChatReadInput], Field(max_length=MAX_WORKSPACES)] | None = None
    """How far each chat went when you looked, so that a tag which came since then stays in the Inbox."""


async def mark_tags_read(uow: Uow, actor: Actor, input: InboxMarkTagsReadInput) -> Inbox:
    tagged = {
        it.workspace_id: it.last_seq for it in (await read_inbox(uow, actor)).tallies if it.mention_count
    }
    if input.shown is not None:
        tagged = {chat.workspace_id: chat.seq for chat in input.shown if chat.workspace_id in tagged}
    await move_cursors(uow, actor, tagged)
    return await read_inbox(uow, actor)
