"""What an edit changes: an item's whole file, which may hold other items too."""

from collections.abc import Collection
from dataclasses import dataclass

from sqlalchemy import select, tuple_

from nightdesk.definitions import Status
from nightdesk.definitions.editing.lines import is_editable, lines_of, secret_lines
from nightdesk.domain.desk import Uow
from nightdesk.domain.items.models import Item, SupportFile
from nightdesk.domain.items.reading import contents_of
from nightdesk.domain.items.syncing import version_of


@dataclass(frozen=True)
class Source:
    content: str

    @property
    def version(self) -> str:
        return version_of(self.content)

    @property
    def editable(self) -> bool:
        return is_editable(self.content)

    @property
    def secret_lines(self) -> list[int]:
        return [number + 1 for number in secret_lines(lines_of(self.content))]


async def sources_of(uow: Uow, items: Collection[Item]) -> dict[str, Source]:
    """By item id. One whose file is gone or could not be read has none. The caller has checked who asks."""
    present = [item for item in items if item.removed_at is None and item.status is not Status.UNCHECKED]
    texts = await contents_of(uow, [item for item in present if item.part is None])
    if parts := [item for item in present if item.part is not None]:
        place = SupportFile.folder_id, SupportFile.path
        query = select(*place, SupportFile.content).where(
            tuple_(*place).in_({(item.folder_id, item.path) for item in parts})
        )
        files = {(folder_id, path): content for folder_id, path, content in await uow.db.execute(query)}
        texts |= {item.id: text for item in parts if (text := files.get((item.folder_id, item.path)))}
    return {item_id: Source(text) for item_id, text in texts.items()}


async def content_at(uow: Uow, folder_id: str, path: str) -> str | None:
    """A file as last synced, whichever items it now holds. None where no sync sent it."""
    whole = select(Item).filter_by(folder_id=folder_id, path=path, part=None, removed_at=None)
    if item := await uow.db.scalar(whole.limit(1)):
        return source.content if (source := await source_of(uow, item)) else None
    return await uow.db.scalar(select(SupportFile.content).filter_by(folder_id=folder_id, path=path))


async def source_of(uow: Uow, item: Item) -> Source | None:
    return (await sources_of(uow, [item])).get(item.id)
