"""What every table has in common."""

import enum
from collections.abc import Iterable
from datetime import datetime
from typing import Any, ClassVar

from sqlalchemy import (
    ARRAY,
    ColumnElement,
    DateTime,
    Enum,
    ForeignKey,
    MetaData,
    Text,
    any_,
    bindparam,
    literal,
)
from sqlalchemy.dialects.postgresql import JSON
from sqlalchemy.orm import DeclarativeBase, InstrumentedAttribute, Mapped, MappedColumn, mapped_column

# Ids and paths compare by bytes, which is faster and the same in every locale.
BYTEWISE = Text(collation="C")


class Table(DeclarativeBase):
    metadata = MetaData(
        naming_convention={
            "pk": "%(table_name)s_pkey",
            "fk": "%(table_name)s_%(column_0_N_name)s_fkey",
            "uq": "%(table_name)s_%(column_0_N_name)s_key",
            "ix": "%(table_name)s_%(column_0_N_name)s_idx",
            "ck": "%(table_name)s_%(constraint_name)s_check",
        }
    )
    type_annotation_map: ClassVar[dict[Any, Any]] = {
        str: Text,
        datetime: DateTime(timezone=True),
        # Plain text, so that a new value needs no migration.
        enum.Enum: Enum(enum.Enum, native_enum=False, length=32),
        # Not JSONB, which would reorder what an agent wrote.
        dict[str, Any]: JSON,
        list[dict[str, Any]]: JSON,
    }


class Entity(Table):
    """A row with a public id."""

    __abstract__ = True

    id: Mapped[str] = mapped_column(BYTEWISE, primary_key=True, sort_order=-2)
    created_at: Mapped[datetime] = mapped_column(sort_order=-1)


def belongs_to(table: str, **options: Any) -> MappedColumn[Any]:
    """A reference to a row that takes this one with it when it is deleted."""
    return mapped_column(BYTEWISE, ForeignKey(f"{table}.id", ondelete="CASCADE"), **options)


def refers_to(table: str, **options: Any) -> MappedColumn[Any]:
    """A reference that becomes null when its row is deleted."""
    return mapped_column(BYTEWISE, ForeignKey(f"{table}.id", ondelete="SET NULL"), **options)


def among(column: InstrumentedAttribute[Any], values: Iterable[str]) -> ColumnElement[bool]:
    """IN with one parameter, so that a list of any length is the same prepared statement."""
    return column == any_(literal(list(values), ARRAY(Text)))


def one_of(column: InstrumentedAttribute[Any], name: str) -> ColumnElement[bool]:
    """`among`, for a statement that is built once and given its list by `name`."""
    return column == any_(bindparam(name, type_=ARRAY(Text)))
