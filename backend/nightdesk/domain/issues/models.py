from datetime import datetime
from enum import StrEnum, auto

from sqlalchemy import Index
from sqlalchemy.orm import Mapped, mapped_column, relationship

from nightdesk.domain.access.models import InWorkspace
from nightdesk.domain.agents.models import Agent
from nightdesk.infra.tables import belongs_to, refers_to


class IssueKind(StrEnum):
    """A tool that fails, a reply that was cut off, an API's error, or anything else."""

    TOOL_FAILURE = auto()
    TRUNCATED = auto()
    API = auto()
    OTHER = auto()


class IssueSeverity(StrEnum):
    """How urgently a person is needed."""

    LOW = auto()
    MEDIUM = auto()
    HIGH = auto()


class IssueStatus(StrEnum):
    """An issue stays open until it is resolved."""

    OPEN = auto()
    RESOLVED = auto()


class Issue(InWorkspace):
    __tablename__ = "issues"
    __table_args__ = (
        Index(None, "workspace_id", "created_at", "id"),
        Index(None, "workspace_id", "status", "created_at", "id"),
    )
    private_to_agent = True

    agent_id: Mapped[str] = belongs_to("agents", index=True)
    run_id: Mapped[str | None] = refers_to("runs", index=True)
    kind: Mapped[IssueKind]
    severity: Mapped[IssueSeverity]
    status: Mapped[IssueStatus]
    summary: Mapped[str]
    detail: Mapped[str]
    tool_name: Mapped[str | None]
    occurrence_count: Mapped[int] = mapped_column(default=1)
    updated_at: Mapped[datetime]
    resolved_at: Mapped[datetime | None]
    resolved_by_id: Mapped[str | None] = refers_to("users")
    resolution_note: Mapped[str | None]

    agent: Mapped[Agent] = relationship(lazy="joined", innerjoin=True)
