"""Proposing an edit, from the editor or from the coach."""

import asyncio
from dataclasses import asdict
from typing import Annotated, Any

from sqlalchemy import func, select

from nightdesk.definitions.editing.checking import findings_on
from nightdesk.definitions.editing.lines import MAX_CHARACTERS, MAX_LINES, EditError, is_editable, normalised
from nightdesk.definitions.editing.patches import patch_of
from nightdesk.definitions.editing.privileges import privilege_in
from nightdesk.definitions.entries import MAX_LIST
from nightdesk.domain.access.rights import Actor, Right, fetch, lock_workspace
from nightdesk.domain.desk import Subject, Uow
from nightdesk.domain.inputs import Id, Input, Text
from nightdesk.domain.items.models import Item
from nightdesk.domain.items.reading import contents_of
from nightdesk.domain.refusals import Conflict, Invalid, LimitReached
from nightdesk.domain.studio.models import OPEN, Edit, EditStatus
from nightdesk.domain.studio.sources import Source, source_of
from nightdesk.infra.ids import new_id

MAX_OPEN_EDITS = 200

Summary = Annotated[str, Text(300, blank=True)]


class EditProposeInput(Input):
    item_id: Id
    base_version: Annotated[str, Text(100, redacted=False)]
    """The `version` of the text that was edited: the item's, or its `source`'s."""
    content: Annotated[str, Text(MAX_CHARACTERS, blank=True)]
    """The whole of that text as it should be. A line that holds a redacted secret must stay as it is."""
    summary: Summary | None = None
    """What the edit is for, in one line."""


async def propose_edit(uow: Uow, actor: Actor, input: EditProposeInput) -> Edit:
    """Proposes a change to a definition. Nothing is written until an operator approves it."""
    item = await fetch(uow, actor, Item, input.item_id, Right.REVIEW)
    source = await editable_source(uow, item)
    after = await _whole_file(uow, item, source, input.base_version, normalised(input.content))
    if after == source.content:
        raise Invalid("content is the same as the file", field="content")
    if not is_editable(after):
        raise Invalid(f"content must have at most {MAX_LINES:,} lines", field="content")
    examined = await asyncio.to_thread(_examine, item, source.content, after)

    await lock_workspace(uow, item.workspace_id)
    same = select(Edit).filter_by(
        item_id=item.id, status=EditStatus.PROPOSED, before=source.content, after=after
    )
    if earlier := await uow.db.scalar(same):
        return earlier
    still_open = select(func.count()).where(Edit.workspace_id == item.workspace_id, Edit.status.in_(OPEN))
    if (await uow.db.scalar(still_open) or 0) >= MAX_OPEN_EDITS:
        raise LimitReached(f"this workspace already has {MAX_OPEN_EDITS} open edits; decide some first")
    edit = Edit(
        id=new_id("edt"),
        created_at=uow.now,
        workspace_id=item.workspace_id,
        item_id=item.id,
        folder_id=item.folder_id,
        path=item.path,
        before=source.content,
        after=after,
        crlf=item.crlf,
        bom=item.bom,
        summary=" ".join((input.summary or "").split()) or None,
        status=EditStatus.PROPOSED,
        proposed_by_id=actor.user_id,
        **examined,
    )
    uow.db.add(edit)
    uow.changed(Subject.STUDIO, item.workspace_id)
    return edit


async def editable_source(uow: Uow, item: Item) -> Source:
    source = await source_of(uow, item)
    if source is None:
        raise Conflict(f"{item.path} is gone, or could not be read", field="item_id")
    if not source.editable:
        limit = f"{MAX_CHARACTERS:,} characters or {MAX_LINES:,} lines"
        raise LimitReached(f"a file of more than {limit} cannot be edited here", field="item_id")
    return source


async def _whole_file(uow: Uow, item: Item, source: Source, base_version: str, content: str) -> str:
    if base_version == source.version:
        return content
    if base_version != item.version:
        raise Conflict(f"{item.path} has changed since that version", field="base_version")
    part = (await contents_of(uow, [item]))[item.id]
    if source.content.count(part) != 1:
        raise Invalid(f"this item is one part of {item.path}: edit its `source`", field="base_version")
    return source.content.replace(part, content)


def _examine(item: Item, before: str, after: str) -> dict[str, Any]:
    try:
        diff = patch_of(item.path, before, after).text
    except EditError as error:
        raise Invalid(str(error), field="content") from None
    findings = findings_on(item.folder.name, item.path, item.kind, item.tool, before, after)
    gate = bool(item.traits.get("gate"))
    return {
        "diff": diff,
        "findings": None if findings is None else [asdict(finding) for finding in findings[:MAX_LIST]],
        "privilege": privilege_in(item.path, item.kind, item.tool, before, after, gate=gate, crlf=item.crlf),
    }
