from sqlalchemy import delete, update

from nightdesk.domain.access.models import Workspace
from nightdesk.domain.access.rights import Actor, Right, fetch
from nightdesk.domain.chat.models import Chat, Message
from nightdesk.domain.desk import Subject, Uow
from nightdesk.domain.inputs import Id, Input


class ChatClearInput(Input):
    workspace_id: Id


async def clear_chat(uow: Uow, actor: Actor, input: ChatClearInput) -> Workspace:
    """Deletes every message of a workspace's chat for good, and so takes its tags out of every Inbox."""
    workspace = await fetch(uow, actor, Workspace, input.workspace_id, Right.ADMINISTER)
    cleared = update(Chat).filter_by(workspace_id=workspace.id).values(cleared_seq=Chat.last_seq)
    through = await uow.db.scalar(cleared.returning(Chat.cleared_seq)) or 0
    await uow.db.execute(delete(Message).where(Message.workspace_id == workspace.id, Message.seq <= through))
    uow.changed(Subject.CHAT, workspace.id, actor.organisation_id)
    return workspace
