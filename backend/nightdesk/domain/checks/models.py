from datetime import datetime
from enum import StrEnum, auto
from typing import Any

from sqlalchemy import Index, text
from sqlalchemy.orm import Mapped, mapped_column

from nightdesk.domain.access.models import InWorkspace
from nightdesk.infra.models import ModelFault
from nightdesk.infra.tables import Table, belongs_to, refers_to


class HealthCheckStatus(StrEnum):
    """A check is DONE even where some items got an error. `ending` says why one stopped or failed."""

    RUNNING = auto()
    DONE = auto()
    STOPPED = auto()
    FAILED = auto()


class HealthCheckEnding(StrEnum):
    """Why a check ended early. With OVER_CAP, and with PRICE_UNKNOWN before any call, it never began."""

    BY_HAND = auto()
    OVER_CAP = auto()
    PRICE_UNKNOWN = auto()
    CAP_REACHED = auto()
    MODEL_FAULT = auto()
    NO_MODEL = auto()
    INTERRUPTED = auto()


class Check(InWorkspace):
    __tablename__ = "checks"
    __table_args__ = (
        Index(None, "workspace_id", "created_at", "id"),
        Index("checks_one_running", "workspace_id", unique=True, postgresql_where=text("status = 'RUNNING'")),
    )

    status: Mapped[HealthCheckStatus]
    ending: Mapped[HealthCheckEnding | None]
    message: Mapped[str | None]
    scheduled: Mapped[bool]
    model_id: Mapped[str | None] = refers_to("models")
    model_name: Mapped[str | None]
    total: Mapped[int]
    judged: Mapped[int] = mapped_column(default=0)
    failed: Mapped[int] = mapped_column(default=0)
    estimate_usd: Mapped[float | None]
    max_cost_usd: Mapped[float | None]
    # Null from the first call whose cost is unknown.
    cost_usd: Mapped[float | None]
    finished_at: Mapped[datetime | None]
    # By `Score.key`.
    scores_before: Mapped[dict[str, Any]]
    # Counts the workers that have taken it up. Only the last may begin another item.
    turn: Mapped[int] = mapped_column(default=0)
    # The turn in which an item last finished.
    fruitful_turn: Mapped[int] = mapped_column(default=0)


class CheckItem(Table):
    """An item that a check has yet to judge, or got an error for. A verdict removes the row."""

    __tablename__ = "check_items"

    check_id: Mapped[str] = belongs_to("checks", primary_key=True)
    item_id: Mapped[str] = belongs_to("items", primary_key=True, index=True)
    in_hand: Mapped[bool] = mapped_column(default=False)
    fault: Mapped[ModelFault | None]
    message: Mapped[str | None]
    failed_at: Mapped[datetime | None]


class JudgeSettings(Table):
    """Kept apart from anything that is synced: a repository may not spend its reader's money."""

    __tablename__ = "judge_settings"

    workspace_id: Mapped[str] = belongs_to("workspaces", primary_key=True)
    # Null for the organisation's default.
    model_id: Mapped[str | None] = refers_to("models")
    # Null where it is off.
    schedule: Mapped[str | None]
    timezone: Mapped[str]
    max_cost_usd: Mapped[float]
    checked_by_hand: Mapped[bool]
    next_check_at: Mapped[datetime | None] = mapped_column(index=True)
