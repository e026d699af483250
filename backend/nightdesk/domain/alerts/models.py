from datetime import datetime
from enum import StrEnum, auto

from sqlalchemy import Index, Text
from sqlalchemy.dialects.postgresql import ARRAY
from sqlalchemy.orm import Mapped, mapped_column

from nightdesk.domain.access.models import InWorkspace
from nightdesk.infra.tables import BYTEWISE, Entity, belongs_to


class AlertTrigger(StrEnum):
    """An issue that opens as or rises to high, one that comes back after it was resolved,
    a critical report that an agent wrote, or a message that tags an operator."""

    HIGH_ISSUE = auto()
    REGRESSION = auto()
    CRITICAL_REPORT = auto()
    TAG = auto()


class DestinationKind(StrEnum):
    """A service that Apprise reaches, such as Slack or e-mail, or a webhook that gets signed JSON."""

    APPRISE = auto()
    WEBHOOK = auto()


class Destination(InWorkspace):
    __tablename__ = "alert_destinations"
    __table_args__ = (Index(None, "workspace_id"),)

    name: Mapped[str]
    kind: Mapped[DestinationKind]
    # What may be shown of its URL, such as `Slack`.
    service: Mapped[str]
    sealed_url: Mapped[bytes]
    sealed_signing_secret: Mapped[bytes | None]
    triggers: Mapped[list[str]] = mapped_column(ARRAY(Text))
    # Where its admin reached Nightdesk. A worker has no request to learn that from.
    site_url: Mapped[str]


class DeliveryStatus(StrEnum):
    """Held until a cooldown ends; being tried; accepted by the receiver; or given up on."""

    HELD = auto()
    PENDING = auto()
    DELIVERED = auto()
    FAILED = auto()


class Delivery(Entity):
    """One alert on its way to one destination."""

    __tablename__ = "alert_deliveries"
    __table_args__ = (
        Index(None, "destination_id", "created_at", "id"),
        Index(None, "destination_id", "likeness", "due_at"),
    )

    destination_id: Mapped[str] = belongs_to("alert_destinations")
    # Null for a test, as is `about_id`.
    trigger: Mapped[AlertTrigger | None]
    about_id: Mapped[str | None] = mapped_column(BYTEWISE, index=True)
    likeness: Mapped[str] = mapped_column(BYTEWISE)
    title: Mapped[str]
    body: Mapped[str]
    page: Mapped[str]
    status: Mapped[DeliveryStatus]
    # When it is first tried.
    due_at: Mapped[datetime]
    attempts: Mapped[int] = mapped_column(default=0)
    error: Mapped[str | None]
    delivered_at: Mapped[datetime | None]
