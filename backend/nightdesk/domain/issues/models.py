from datetime import datetime
from enum import StrEnum, auto

from sqlalchemy import Index, UniqueConstraint, text
from sqlalchemy.orm import Mapped, mapped_column, relationship

from nightdesk.domain.access.models import InWorkspace
from nightdesk.domain.agents.models import Agent
from nightdesk.infra.tables import BYTEWISE, Entity, belongs_to, refers_to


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
    """One problem, however often it was reported. Its summary, detail and run are the latest report's."""

    __tablename__ = "issues"
    __table_args__ = (
        UniqueConstraint("workspace_id", "signature", "agent_id", postgresql_nulls_not_distinct=True),
        Index(None, "workspace_id", "opened_at", "id"),
        Index("issues_open_idx", "workspace_id", "opened_at", "id", postgresql_where=text("status = 'OPEN'")),
    )
    private_to_agent = True

    # Null for an issue that Nightdesk raised about the workspace itself.
    agent_id: Mapped[str | None] = belongs_to("agents", index=True)
    run_id: Mapped[str | None] = refers_to("runs", index=True)
    signature: Mapped[str] = mapped_column(BYTEWISE)
    # What Nightdesk raised it for. Null where an agent filed it.
    cause: Mapped[str | None]
    kind: Mapped[IssueKind]
    severity: Mapped[IssueSeverity]
    status: Mapped[IssueStatus]
    summary: Mapped[str]
    detail: Mapped[str]
    tool_name: Mapped[str | None]
    occurrence_count: Mapped[int]
    # When it was first reported, or last came back. Other repeats leave it where it is in a list.
    opened_at: Mapped[datetime]
    last_seen_at: Mapped[datetime]
    is_regression: Mapped[bool]
    updated_at: Mapped[datetime]
    resolved_at: Mapped[datetime | None]
    # Null on a resolved issue where Nightdesk resolved it.
    resolved_by_id: Mapped[str | None] = refers_to("users")
    resolution_note: Mapped[str | None]

    agent: Mapped[Agent | None] = relationship(lazy="joined")

    @property
    def reporter(self) -> Agent:
        """Its agent, else a stand-in for Nightdesk. That has no row, so no roster or count includes it."""
        return self.agent or Agent(
            id=f"agt_{self.workspace_id.partition('_')[2]}",
            created_at=self.created_at,
            workspace_id=self.workspace_id,
            handle="nightdesk",
            name="Nightdesk",
            timezone="UTC",
        )


# A literal, because a prepared statement's parameter would keep PostgreSQL from the partial index.
IS_OPEN = Issue.status == text("'OPEN'")


class Occurrence(Entity):
    """One report of an issue."""

    __tablename__ = "issue_occurrences"
    __table_args__ = (Index(None, "issue_id", "created_at", "id"),)

    issue_id: Mapped[str] = belongs_to("issues")
    run_id: Mapped[str | None] = refers_to("runs", index=True)
    severity: Mapped[IssueSeverity]
    summary: Mapped[str]
    detail: Mapped[str]
