"""Brings a workspace's copy of a folder up to date, wholly or not at all."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from hashlib import sha256

from sqlalchemy import delete, exists, func, select
from sqlalchemy.dialects.postgresql import insert

from nightdesk.domain.access.rights import Actor, Right, fetch, lock_workspace
from nightdesk.domain.agents.acting import named_workspace_id
from nightdesk.domain.desk import Subject, Uow
from nightdesk.domain.inputs import ById
from nightdesk.domain.items.models import Folder, Item, ItemContent, ItemVersion, SupportFile
from nightdesk.domain.items.uploads import MAX_ENTRIES, FolderSyncInput, ItemInput
from nightdesk.domain.refusals import Conflict, Invalid, LimitReached
from nightdesk.domain.slugs import slugify
from nightdesk.infra.ids import new_id

MAX_FOLDERS = 100
FOLDER_CHANGED = "folder_changed"


@dataclass
class Synced:
    # Digests that were called unchanged and are not held. Where there are any, nothing was stored.
    missing: list[str] = field(default_factory=list)
    folder_id: str | None = None
    added: int = 0
    changed: int = 0
    removed: int = 0


async def sync_folder(uow: Uow, actor: Actor, input: FolderSyncInput) -> Synced:
    """Stores a folder's definitions, all or none. Where `missing` lists digests, send those entries too."""
    workspace_id = await named_workspace_id(uow, actor, input, Right.SYNC)
    await lock_workspace(uow, workspace_id)
    folder = await uow.db.scalar(select(Folder).filter_by(workspace_id=workspace_id, name=input.name))
    known = (await uow.db.scalars(select(Item).filter_by(folder_id=folder.id))).all() if folder else []
    files = (await uow.db.scalars(select(SupportFile).filter_by(folder_id=folder.id))).all() if folder else []
    present = [item for item in known if item.removed_at is None]

    unchanged = set(input.unchanged)
    if missing := unchanged - {item.digest for item in present} - {file.digest for file in files}:
        return Synced(missing=sorted(missing))
    kept = [item for item in present if item.digest in unchanged]
    kept_files = [file for file in files if file.digest in unchanged]
    _require_distinct([item.key for item in kept] + [item.key for item in input.items], "items")
    _require_distinct([f.path for f in kept_files] + [f.path for f in input.support_files], "support_files")
    if not input.force:
        _refuse_a_mistake(folder, present, kept, input)
    await _require_room(uow, workspace_id, folder, len(kept) + len(input.items) - len(present))

    folder = folder or Folder(
        id=new_id("fld"), created_at=uow.now, workspace_id=workspace_id, name=input.name
    )
    folder.location, folder.synced_at = input.location or folder.location, uow.now
    uow.db.add(folder)
    synced = await _store_items(uow, folder, [item for item in known if not _is_kept(item, unchanged)], input)
    await _store_support_files(uow, folder, [file for file in files if file.digest not in unchanged], input)
    uow.changed(Subject.ITEMS, workspace_id)
    if known and (input.items or input.support_files or synced.removed):
        uow.enqueue(FOLDER_CHANGED, actor.organisation_id, folder_id=folder.id)
    return synced


async def remove_folder(uow: Uow, actor: Actor, input: ById) -> str:
    """Deletes a synced folder's items and their history for good. Nothing on disk is touched."""
    folder = await fetch(uow, actor, Folder, input.id, Right.OPERATE)
    await lock_workspace(uow, folder.workspace_id)
    await uow.db.execute(delete(Folder).filter_by(id=folder.id))
    versions = select(ItemVersion.version).filter_by(workspace_id=folder.workspace_id)
    in_use = exists(versions.where(ItemVersion.version == ItemContent.version))
    await uow.db.execute(delete(ItemContent).filter_by(workspace_id=folder.workspace_id).where(~in_use))
    uow.changed(Subject.ITEMS, folder.workspace_id)
    return folder.id


def version_of(content: str) -> str:
    return sha256(content.encode()).hexdigest()


def _is_kept(item: Item, unchanged: set[str]) -> bool:
    return item.removed_at is None and item.digest in unchanged


def _require_distinct(keys: list[str], field: str) -> None:
    seen = set()
    for key in keys:
        if key in seen:
            raise Invalid(f"{field} holds `{key[:200]}` twice", field=field)
        seen.add(key)


def _refuse_a_mistake(
    folder: Folder | None, present: list[Item], kept: list[Item], input: FolderSyncInput
) -> None:
    # A settings file that does not load is worth storing alone, but is no reason to drop every item.
    if not (kept or input.items) and (present or not (input.support_files or input.unchanged)):
        held = f", so its {len(present)} in the workspace were kept" if present else ""
        raise Conflict(f"the folder holds no definitions{held}", field="force")
    if folder and folder.location and input.location not in (None, folder.location):
        digests = {*input.unchanged, *(item.digest for item in input.items)}
        if 2 * sum(item.digest in digests for item in present) < len(present):
            raise Conflict(
                f"another folder named `{folder.name}`, with other definitions, is synced to this workspace",
                field="name",
            )


async def _require_room(uow: Uow, workspace_id: str, folder: Folder | None, more: int) -> None:
    folders = select(func.count()).where(Folder.workspace_id == workspace_id)
    if folder is None and (await uow.db.scalar(folders) or 0) >= MAX_FOLDERS:
        raise LimitReached(f"this workspace already has {MAX_FOLDERS} folders; remove some first")
    items = select(func.count()).where(Item.workspace_id == workspace_id, Item.removed_at.is_(None))
    if more > 0 and (await uow.db.scalar(items) or 0) + more > MAX_ENTRIES:
        raise LimitReached(f"a workspace may have at most {MAX_ENTRIES} items", field="items")


async def _store_items(uow: Uow, folder: Folder, others: Sequence[Item], input: FolderSyncInput) -> Synced:
    """`others` are the folder's rows that were not listed as unchanged."""
    synced = Synced(folder_id=folder.id)
    by_key = {item.key: item for item in others}
    sent = {upload.key for upload in input.items}
    gone = {item for item in others if item.key not in sent and item.removed_at is None}
    # A file that moves keeps its item, and so its history.
    moved = {(item.kind, item.name): item for item in gone}

    versions, contents = [], {}
    for upload in input.items:
        item = by_key.get(upload.key) or moved.pop((upload.kind, upload.name), None)
        if item is None or item.removed_at:
            synced.added += 1
        elif item.digest != upload.digest:
            synced.changed += 1
        item = item or Item(
            id=new_id("itm"), created_at=uow.now, workspace_id=folder.workspace_id, folder=folder
        )
        gone.discard(item)
        _describe(item, upload)
        if (version := version_of(upload.content)) != item.version:
            item.version, item.changed_at, contents[version] = version, uow.now, upload.content
            versions.append({"id": new_id("ver"), "item_id": item.id, "version": version})
        uow.db.add(item)
    for item in gone:
        item.removed_at = uow.now
    synced.removed = len(gone)

    await uow.db.flush()
    if versions:
        where = {"workspace_id": folder.workspace_id}
        await uow.db.execute(insert(ItemVersion), [row | where | {"created_at": uow.now} for row in versions])
        texts = [where | {"version": version, "content": content} for version, content in contents.items()]
        await uow.db.execute(insert(ItemContent).on_conflict_do_nothing(), texts)
    return synced


def _describe(item: Item, upload: ItemInput) -> None:
    for column, value in upload.model_dump(exclude={"content", "traits"}).items():
        setattr(item, column, value)
    item.traits = upload.traits.model_dump(exclude_none=True) if upload.traits else {}
    item.slug, item.removed_at = slugify(upload.name), None


async def _store_support_files(
    uow: Uow, folder: Folder, outdated: Sequence[SupportFile], input: FolderSyncInput
) -> None:
    for file in outdated:
        await uow.db.delete(file)
    where = {"created_at": uow.now, "workspace_id": folder.workspace_id, "folder": folder}
    uow.db.add_all(
        SupportFile(id=new_id("sup"), **where, **file.model_dump()) for file in input.support_files
    )
