"""The server's side of `sync --apply`: handing out approved edits, and hearing what became of them."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import timedelta
from enum import StrEnum, auto
from typing import Annotated, TypeVar

from pydantic import Field
from sqlalchemy import select
from sqlalchemy.dialects.postgresql import insert

from nightdesk.definitions.editing.lines import MAX_LINES
from nightdesk.domain.access.rights import Actor, Right
from nightdesk.domain.desk import Subject, Uow
from nightdesk.domain.inputs import Id, Input, Text
from nightdesk.domain.items.models import Folder
from nightdesk.domain.refusals import NotFound
from nightdesk.domain.studio.models import OPEN, WAITING, Applier, Edit, EditStatus
from nightdesk.domain.studio.sources import content_at

Synced = TypeVar("Synced", Folder, Edit)

ORDERS_AT_ONCE = 10
# A folder asks every second, and that is written down this often.
_SEEN_PRECISION = timedelta(seconds=10)


class EditsFetchInput(Input):
    folder_id: Id
    privileged: bool = False
    """Whether the folder also takes edits to what runs or grants rights."""
    skip: Annotated[list[Id], Field(max_length=10_000)] = []
    """Edits that the folder has held back. One that was decided again since is sent all the same."""


class EditOutcome(StrEnum):
    """HELD leaves the edit waiting, for a folder that takes edits to what runs or grants rights."""

    WRITTEN = auto()
    CONFLICT = auto()
    HELD = auto()


class EditSettleInput(Input):
    edit_id: Id
    undo: bool = False
    """Whether this is about undoing it."""
    outcome: EditOutcome
    reason: Annotated[str, Text(1000)] | None = None
    """Why it was not written."""
    line_ends: Annotated[str, Field(pattern="^[ncr]*$", max_length=MAX_LINES + 1)] | None = None
    """A letter for each line end that the file had: n for LF, c for CRLF, r for CR."""


@dataclass(frozen=True)
class Order:
    id: str
    path: str
    undo: bool
    before: str
    after: str
    line_ends: str | None


async def fetch_edits(uow: Uow, actor: Actor, input: EditsFetchInput) -> list[Order]:
    """What a folder should write, oldest first. Asking also tells Studio that the folder applies edits."""
    folder = await _synced_by(uow, actor, Folder, input.folder_id)
    applier = await uow.db.get(Applier, folder.id)
    if not applier or applier.privileged != input.privileged or uow.now - applier.seen_at > _SEEN_PRECISION:
        if not applier or applier.privileged != input.privileged or not _is_present(uow, applier):
            uow.changed(Subject.STUDIO, folder.workspace_id)
        seen = {"seen_at": uow.now, "privileged": input.privileged}
        note = insert(Applier).values(folder_id=folder.id, **seen)
        await uow.db.execute(note.on_conflict_do_update(index_elements=["folder_id"], set_=seen))
    waiting = select(Edit).where(
        Edit.folder_id == folder.id,
        Edit.status.in_(WAITING),
        Edit.id.not_in(input.skip) | Edit.reason.is_(None),
    )
    # Checkpoints are undone from the newest back.
    undoing = Edit.status == EditStatus.UNDOING
    order = undoing.desc(), Edit.applied_at.desc(), Edit.approved_at
    return [
        Order(edit.id, edit.path, edit.status is EditStatus.UNDOING, edit.before, edit.after, edit.line_ends)
        for edit in await uow.db.scalars(waiting.order_by(*order).limit(ORDERS_AT_ONCE))
    ]


async def settle_edit(uow: Uow, actor: Actor, input: EditSettleInput) -> str:
    """Says what the folder did with an edit that it fetched."""
    edit = await _synced_by(uow, actor, Edit, input.edit_id)
    await uow.db.refresh(edit, with_for_update={"key_share": True})
    if input.outcome is EditOutcome.WRITTEN:
        # What is on disk is the truth, even where the edit was rejected a moment before it was written.
        if edit.applied_at if input.undo else (edit.approved_at and not edit.undone_at):
            _written(uow, edit, undo=input.undo)
            edit.line_ends = edit.line_ends if input.undo else edit.line_ends or input.line_ends
    elif edit.status is (EditStatus.UNDOING if input.undo else EditStatus.APPROVED):
        edit.reason = input.reason
        edit.status = EditStatus.CONFLICT if input.outcome is EditOutcome.CONFLICT else edit.status
    uow.changed(Subject.STUDIO, edit.workspace_id)
    return edit.id


async def compare_open_edits(uow: Uow, folder_id: str) -> None:
    """After a sync, so that a patch applied by hand counts as applied."""
    still_open = select(Edit).where(Edit.folder_id == folder_id, Edit.status.in_(OPEN)).order_by(Edit.id)
    if not (edits := (await uow.db.scalars(still_open.with_for_update(key_share=True))).all()):
        return
    applying = await appliers_of(uow, [folder_id])
    for edit in edits:
        # A folder that applies edits sees the disk itself, which may be ahead of this sync.
        if not (applying and edit.status in WAITING and edit.reason is None):
            await compare_with_file(uow, edit)


async def compare_with_file(uow: Uow, edit: Edit) -> None:
    """By its path, and not by its item, which the edit itself may have renamed, removed or broken."""
    undo = edit.status is EditStatus.UNDOING
    present, wanted = (edit.after, edit.before) if undo else (edit.before, edit.after)
    content = await content_at(uow, edit.folder_id, edit.path)
    # Where the edit left a file that is no longer sent, only the folder can tell.
    if content == present or (content is None and undo):
        return
    if content == wanted:
        _written(uow, edit, undo=undo)
    else:
        edit.status, edit.reason = EditStatus.CONFLICT, "the file has changed since this edit was made"
    uow.changed(Subject.STUDIO, edit.workspace_id)


async def appliers_of(uow: Uow, folder_ids: Collection[str]) -> dict[str, Applier]:
    """By folder, those that are applying edits now. The caller has checked who asks."""
    found: Sequence[Applier] = (
        await uow.db.scalars(select(Applier).where(Applier.folder_id.in_(folder_ids)))
    ).all()
    return {applier.folder_id: applier for applier in found if _is_present(uow, applier)}


def _is_present(uow: Uow, applier: Applier) -> bool:
    return uow.now - applier.seen_at < 3 * _SEEN_PRECISION


def _written(uow: Uow, edit: Edit, *, undo: bool) -> None:
    if undo:
        edit.status, edit.reason, edit.undone_at = EditStatus.UNDONE, None, edit.undone_at or uow.now
    elif edit.applied_at is None:
        edit.status, edit.reason, edit.applied_at = EditStatus.APPLIED, None, uow.now


async def _synced_by(uow: Uow, actor: Actor, model: type[Synced], id: str) -> Synced:
    """A sync key sees nothing, so this is not `fetch`."""
    row = await uow.db.get(model, id)
    if row is None or row.workspace_id not in actor.rights:
        raise NotFound(f"{model.__name__.lower()} not found")
    actor.require(Right.SYNC, row.workspace_id)
    return row
