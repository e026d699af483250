"""How each version of an item differs from the one before it."""

import asyncio
from collections.abc import Collection

from sqlalchemy import select, tuple_
from sqlalchemy.orm import aliased

from nightdesk.definitions.editing.lines import is_editable
from nightdesk.definitions.editing.patches import diff_of
from nightdesk.domain.desk import Uow
from nightdesk.domain.items.models import Item, ItemContent, ItemVersion
from nightdesk.domain.items.reading import contents_of


async def diffs_of(uow: Uow, versions: Collection[ItemVersion]) -> dict[str, str]:
    """By version id, except where a text is too large to compare. The caller has checked who asks."""
    other = aliased(ItemVersion)
    previous = (
        select(ItemContent.content)
        .join(
            other, (other.workspace_id == ItemContent.workspace_id) & (other.version == ItemContent.version)
        )
        .where(other.item_id == ItemVersion.item_id)
        .where(tuple_(other.created_at, other.id) < tuple_(ItemVersion.created_at, ItemVersion.id))
        .order_by(other.created_at.desc(), other.id.desc())
        .limit(1)
        .scalar_subquery()
    )
    query = select(ItemVersion.id, Item.path, previous).join(Item, Item.id == ItemVersion.item_id)
    rows = (await uow.db.execute(query.where(ItemVersion.id.in_([each.id for each in versions])))).all()
    texts = await contents_of(uow, versions)
    return await asyncio.to_thread(
        lambda: {
            id: diff_of(path, before or "", texts[id])
            for id, path, before in rows
            if is_editable(before or "") and is_editable(texts[id])
        }
    )
