from datetime import datetime

from sqlalchemy import UniqueConstraint
from sqlalchemy.orm import Mapped, mapped_column

from nightdesk.domain.access.models import InWorkspace
from nightdesk.infra.tables import BYTEWISE, Table, belongs_to, refers_to


class Agent(InWorkspace):
    __tablename__ = "agents"
    __table_args__ = (
        UniqueConstraint("workspace_id", "handle"),
        UniqueConstraint("workspace_id", "name_slug"),
    )

    # Never changes, so that a rename breaks no crontab, folder or tag.
    handle: Mapped[str]
    name: Mapped[str]
    name_slug: Mapped[str]
    description: Mapped[str | None]
    timezone: Mapped[str] = mapped_column(default="UTC")
    retired_at: Mapped[datetime | None]
    paused_at: Mapped[datetime | None]
    pause_reason: Mapped[str | None]
    # Null where Nightdesk paused it.
    paused_by_id: Mapped[str | None] = refers_to("users")
    # When its last pause ended. Nothing was expected of it during the pause.
    resumed_at: Mapped[datetime | None]


class IdempotencyKey(Table):
    __tablename__ = "idempotency_keys"

    agent_id: Mapped[str] = belongs_to("agents", primary_key=True)
    operation: Mapped[str] = mapped_column(BYTEWISE, primary_key=True)
    key: Mapped[bytes] = mapped_column(primary_key=True)
    payload: Mapped[bytes]
    result_id: Mapped[str]
    created_at: Mapped[datetime]
