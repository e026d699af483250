"""Inserts any number of rows with one prepared statement, which takes a list for each column."""

from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any

from sqlalchemy import ARRAY, bindparam, func, select
from sqlalchemy.dialects.postgresql import Insert, insert


@cache
def insertion(model: Any) -> Insert:
    """Takes the values that `by_column` gives."""
    table, names = model.__table__, list(_defaults(model))
    lists = (bindparam(f"each_{name}", type_=ARRAY(table.c[name].type, dimensions=1)) for name in names)
    return insert(table).from_select(names, select(*map(func.unnest, lists)), include_defaults=False)


def by_column(model: Any, rows: Sequence[Mapping[str, Any]]) -> dict[str, list[Any]]:
    return {
        f"each_{name}": [row.get(name, default) for row in rows] for name, default in _defaults(model).items()
    }


@cache
def _defaults(model: Any) -> dict[str, Any]:
    return {
        column.name: default and (default.arg(None) if default.is_callable else default.arg)
        for column in model.__table__.c
        for default in [column.default]
        if column.computed is None
    }
