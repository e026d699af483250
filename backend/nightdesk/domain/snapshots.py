"""Rows as objects of their model that no session tracks: several times cheaper, and read-only."""

from collections.abc import Sequence
from functools import cache
from typing import Any, Generic, NamedTuple, TypeVar, cast

from sqlalchemy import ColumnElement, FromClause, Select
from sqlalchemy.orm import class_mapper

from nightdesk.domain.desk import Uow

Model = TypeVar("Model")


class Snapshots(Generic[Model]):
    """Of a query for one model. Each comes with the row that the model joins, such as its agent."""

    def __init__(self, model: type[Model], query: Select[Model]) -> None:
        self._shape = _shape_of(cast(type, model))
        self._query = query.with_only_columns(*self._shape.selected)
        if joined := self._shape.joined:
            self._query = self._query.add_columns(joined.table).outerjoin_from(model, joined.table, joined.on)

    async def read(self, uow: Uow, **values: Any) -> list[Model]:
        model, _, names, joined = self._shape
        rows = await uow.rows(self._query, **values)
        snapshots: list[Model] = [_snapshot(model, names, row) for row in rows]
        if joined:
            # Every entity's first column is its id.
            known: dict[str | None, object] = {None: None}
            for snapshot, row in zip(snapshots, rows, strict=True):
                if (id := row[len(names)]) not in known:
                    known[id] = _snapshot(joined.model, joined.names, row[len(names) :])
                vars(snapshot)[joined.attribute] = known[id]
        return snapshots


class _Joined(NamedTuple):
    attribute: str
    model: type
    table: FromClause
    names: list[str]
    on: ColumnElement[bool]


class _Shape(NamedTuple):
    model: type
    selected: Sequence[Any]
    names: list[str]
    joined: _Joined | None


@cache
def _shape_of(model: type) -> _Shape:
    mapper: Any = class_mapper(model)
    joined = None
    if mapper.relationships:
        [relationship] = mapper.relationships
        [(own, theirs)] = relationship.local_remote_pairs or []
        table = relationship.mapper.local_table.alias()
        plain = _plain(relationship.mapper.class_, table.c.keys())
        joined = _Joined(relationship.key, plain, table, table.c.keys(), own == table.c[theirs.name])
    table = mapper.local_table
    columns = [column for column in table.c if not mapper.get_property_by_column(column).deferred]
    names = [column.name for column in columns]
    plain = _plain(model, [*names, *mapper.relationships.keys()])
    # A whole table is much quicker to put in a statement than its columns one by one.
    return _Shape(plain, [table] if len(columns) == len(table.c) else columns, names, joined)


def _plain(model: type, names: list[str]) -> type:
    """The model with ordinary attributes in place of these descriptors, each read of which is a call."""
    unmapped = {"__abstract__": True, "__setattr__": _refuse_change}
    return type(model.__name__, (model,), dict.fromkeys(names) | unmapped)


def _refuse_change(snapshot: object, name: str, _: object) -> None:
    raise AttributeError(f"{name} cannot be set on a snapshot of a {type(snapshot).__name__}")


def _snapshot(model: type[Model], names: list[str], values: Sequence[Any]) -> Model:
    snapshot = object.__new__(model)
    vars(snapshot).update(zip(names, values, strict=False))
    return snapshot
