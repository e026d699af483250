"""Keyset paging: a page deep in a list costs what the first one does."""

import base64
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any, Generic, TypeVar

from sqlalchemy import Select, func, tuple_
from sqlalchemy.orm import InstrumentedAttribute

from nightdesk.domain.desk import Uow
from nightdesk.domain.refusals import Invalid
from nightdesk.domain.snapshots import Snapshots
from nightdesk.infra.ids import is_id

DEFAULT_PAGE_SIZE = 50
MAX_PAGE_SIZE = 100

Row = TypeVar("Row")
Key = InstrumentedAttribute[Any]


@dataclass(frozen=True)
class Page(Generic[Row]):
    nodes: Sequence[Row]
    has_next_page: bool
    end_cursor: str | None


@dataclass(frozen=True)
class Listing(Generic[Row]):
    """An authorised list that has not been read yet. `order` must tell any two rows apart."""

    rows: Select[Row]
    order: tuple[Key, ...]
    descending: bool = True

    async def page(self, uow: Uow, first: int | None = None, after: str | None = None) -> Page[Row]:
        query = self.rows.order_by(*(key.desc() if self.descending else key for key in self.order))
        if after is not None:
            position, cursor = tuple_(*self.order), self._decode(after)
            query = query.where(position < cursor if self.descending else position > cursor)
        model: Any = self.order[0].class_
        return self.page_of(await Snapshots(model, query.limit(page_size(first) + 1)).read(uow), first)

    def page_of(self, rows: Sequence[Row], first: int | None) -> Page[Row]:
        """`rows` has one more than the page, where more follow."""
        nodes = rows[: page_size(first)]
        return Page(nodes, len(rows) > len(nodes), self._encode(nodes[-1]) if nodes else None)

    async def count(self, uow: Uow) -> int:
        [(count,)] = await uow.rows(self.rows.with_only_columns(func.count(), maintain_column_froms=True))
        return int(count)

    def _encode(self, row: Row) -> str:
        position = ",".join(str(getattr(row, key.key)) for key in self.order)
        return base64.urlsafe_b64encode(position.encode()).decode()

    def _decode(self, cursor: str) -> tuple[Any, ...]:
        try:
            parts = base64.urlsafe_b64decode(cursor).decode().split(",")
            return tuple(_read(key, part) for key, part in zip(self.order, parts, strict=True))
        except ValueError:
            raise Invalid("after must be an endCursor of this list", field="after") from None


def page_size(first: int | None) -> int:
    if first is not None and not 0 <= first <= MAX_PAGE_SIZE:
        raise Invalid(f"first must be between 0 and {MAX_PAGE_SIZE}", field="first")
    return DEFAULT_PAGE_SIZE if first is None else first


def _read(key: Key, text: str) -> object:
    kind = key.type.python_type
    if kind is datetime and text.endswith("+00:00"):
        return datetime.fromisoformat(text)
    if kind is int and 0 <= int(text) < 2**31:
        return int(text)
    if kind is str and (text.isprintable() if key.key == "slug" else is_id(text)):
        return text
    raise ValueError(text)
