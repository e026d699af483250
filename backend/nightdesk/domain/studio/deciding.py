"""An operator approves, rejects or undoes an edit. The folder does the writing."""

from sqlalchemy import func, select

from nightdesk.domain.access.rights import Actor, Right, fetch
from nightdesk.domain.desk import Subject, Uow
from nightdesk.domain.inputs import ById
from nightdesk.domain.items.models import Item
from nightdesk.domain.refusals import Conflict
from nightdesk.domain.studio.applying import compare_with_file
from nightdesk.domain.studio.models import WAITING, Edit, EditStatus


async def approve_edit(uow: Uow, actor: Actor, input: ById) -> Edit:
    """Lets the folder write an edit. It shows a CONFLICT where the file has changed since it was made."""
    edit = await _take(uow, actor, input.id)
    if edit.status in (EditStatus.APPROVED, EditStatus.APPLIED):
        return edit
    if edit.applied_at or edit.status not in (EditStatus.PROPOSED, EditStatus.CONFLICT):
        raise Conflict("this edit was already decided; propose it again")
    edit.approved_at, edit.decided_by_id = uow.now, actor.user_id
    return await _send_to_folder(uow, edit, EditStatus.APPROVED)


async def reject_edit(uow: Uow, actor: Actor, input: ById) -> Edit:
    """Turns down an edit that has not been written."""
    edit = await _take(uow, actor, input.id)
    if edit.applied_at:
        raise Conflict("this edit was already applied; undo it instead")
    edit.status, edit.reason, edit.decided_by_id = EditStatus.REJECTED, None, actor.user_id
    return edit


async def undo_edit(uow: Uow, actor: Actor, input: ById) -> Edit:
    """Has the folder restore the file as it was. The edit shows a CONFLICT where it has changed since."""
    edit = await _take(uow, actor, input.id)
    if edit.applied_at is None:
        raise Conflict("this edit has not been applied")
    if edit.status in (*WAITING, EditStatus.UNDONE):
        return edit
    return await _send_to_folder(uow, edit, EditStatus.UNDOING)


async def _take(uow: Uow, actor: Actor, edit_id: str) -> Edit:
    edit = await fetch(uow, actor, Edit, edit_id, Right.OPERATE, lock=True)
    uow.changed(Subject.STUDIO, edit.workspace_id)
    return edit


async def _send_to_folder(uow: Uow, edit: Edit, status: EditStatus) -> Edit:
    edit.status, edit.reason = status, None
    item = await uow.db.get_one(Item, edit.item_id)
    # Where the folder has written since it last synced, our copy is behind, and only the folder can tell.
    if not await _written_since_sync(uow, item):
        await compare_with_file(uow, edit)
    return edit


async def _written_since_sync(uow: Uow, item: Item) -> bool:
    latest = func.greatest(Edit.applied_at, Edit.undone_at)
    written = select(Edit.id).where(Edit.folder_id == item.folder_id, latest > item.folder.synced_at)
    return await uow.db.scalar(written.limit(1)) is not None
