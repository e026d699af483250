"""Reading items. Definitions are for people: an agent's token sees none."""

from collections.abc import Collection, Sequence
from typing import Annotated

from sqlalchemy import or_, select

from nightdesk.definitions import Kind, Status
from nightdesk.domain.access.rights import Actor, Right, visible
from nightdesk.domain.desk import Uow
from nightdesk.domain.inputs import Id, Input, Text
from nightdesk.domain.items.models import Folder, Item, ItemContent, ItemVersion
from nightdesk.domain.paging import Listing
from nightdesk.domain.snapshots import Snapshots


class HealthItemFilter(Input):
    status: Status | None = None
    folder_id: Id | None = None
    search: Annotated[str, Text(200, blank=True, redacted=False)] | None = None
    """Part of its name, path or description, in any letter case."""
    removed: bool = False
    """List the items whose files are gone, in place of the others."""


def list_items(actor: Actor, workspace_id: str, kind: Kind | None, filter: HealthItemFilter) -> Listing[Item]:
    actor.require(Right.REVIEW, workspace_id)
    exact = filter.model_dump(include={"status", "folder_id"}, exclude_none=True)
    items = (
        select(Item)
        .filter_by(**exact | ({"kind": kind} if kind else {}))
        .where(visible(actor, Item, workspace_id))
        .where(Item.removed_at.is_not(None) if filter.removed else Item.removed_at.is_(None))
    )
    if search := (filter.search or "").strip():
        columns = Item.name, Item.path, Item.description
        items = items.where(or_(*(column.icontains(search, autoescape=True) for column in columns)))
    return Listing(items, (Item.slug, Item.id), descending=False)


def list_versions(item: Item) -> Listing[ItemVersion]:
    return Listing(select(ItemVersion).filter_by(item_id=item.id), (ItemVersion.created_at, ItemVersion.id))


async def find_version(uow: Uow, actor: Actor, item: Item, version: str) -> ItemVersion | None:
    versions = (
        select(ItemVersion).filter_by(item_id=item.id, version=version).where(visible(actor, ItemVersion))
    )
    return await uow.db.scalar(versions.limit(1)) if version.isalnum() else None


async def present_items(uow: Uow, workspace_id: str) -> Sequence[Item]:
    """Every item whose file exists, by name, for reading only. The caller has checked who asks."""
    items = select(Item).filter_by(workspace_id=workspace_id, removed_at=None)
    return await Snapshots(Item, items.order_by(Item.slug, Item.id)).read(uow)


async def list_folders(uow: Uow, actor: Actor, workspace_id: str) -> Sequence[Folder]:
    actor.require(Right.REVIEW, workspace_id)
    return (
        await uow.db.scalars(select(Folder).filter_by(workspace_id=workspace_id).order_by(Folder.name))
    ).all()


async def contents_of(uow: Uow, rows: Collection[Item | ItemVersion]) -> dict[str, str]:
    """The text of items or versions, by their ids. The caller has checked who asks."""
    query = select(ItemContent).where(
        ItemContent.workspace_id.in_({row.workspace_id for row in rows}),
        ItemContent.version.in_({row.version for row in rows}),
    )
    texts = {text.version: text.content for text in await uow.db.scalars(query)}
    return {row.id: texts[row.version] for row in rows if row.version in texts}
