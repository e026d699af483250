from enum import StrEnum
from typing import Any

from sqlalchemy import ARRAY, Index, Text
from sqlalchemy.orm import Mapped, mapped_column

from nightdesk.domain.access.models import InWorkspace
from nightdesk.infra.tables import BYTEWISE, belongs_to


class Grade(StrEnum):
    """A from 4.5, B from 3.5, C from 2.5, else D."""

    A = "A"
    B = "B"
    C = "C"
    D = "D"

    @classmethod
    def of(cls, score: float) -> "Grade":
        return cls.A if score >= 4.5 else cls.B if score >= 3.5 else cls.C if score >= 2.5 else cls.D


class Verdict(InWorkspace):
    __tablename__ = "verdicts"
    __table_args__ = (Index(None, "item_id", "created_at", "id"), Index(None, "workspace_id"))

    item_id: Mapped[str] = belongs_to("items")
    # What it rests on. Where one of these four changes, the item is judged again.
    version: Mapped[str] = mapped_column(BYTEWISE)
    rubric_version: Mapped[int]
    model_identity: Mapped[str]
    measures: Mapped[dict[str, Any]]

    model: Mapped[str]
    overall: Mapped[float]
    # Against the item's verdict before it. Null for its first.
    change: Mapped[float | None]
    judge_changed: Mapped[bool]
    cost_usd: Mapped[float | None]
    made_up: Mapped[bool] = mapped_column(default=False)
    # Left unread where only the figures are needed.
    scores: Mapped[list[dict[str, Any]]] = mapped_column(deferred=True, deferred_group="words")
    fixes: Mapped[list[str]] = mapped_column(ARRAY(Text), deferred=True, deferred_group="words")
    evidence: Mapped[list[dict[str, Any]]] = mapped_column(deferred=True, deferred_group="words")
    appeals: Mapped[list[dict[str, Any]]] = mapped_column(deferred=True, deferred_group="words")

    @property
    def grade(self) -> Grade:
        return Grade.of(self.overall)
