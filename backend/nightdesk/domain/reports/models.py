from datetime import datetime
from enum import StrEnum, auto
from typing import Any

from sqlalchemy import BigInteger, CheckConstraint, Computed, Index, SmallInteger, text
from sqlalchemy.dialects.postgresql import TSVECTOR
from sqlalchemy.orm import Mapped, mapped_column, relationship

from nightdesk.domain.access.models import InWorkspace
from nightdesk.domain.agents.models import Agent
from nightdesk.domain.files.kinds import FileType
from nightdesk.infra.tables import BYTEWISE, Table, belongs_to, refers_to


class ReportType(StrEnum):
    """A routine's output, findings in depth, something gone wrong, a roll-up, a deliverable, or a review."""

    STANDUP = auto()
    RESEARCH = auto()
    INCIDENT = auto()
    SUMMARY = auto()
    DELIVERY = auto()
    AUDIT = auto()


class ReportStatus(StrEnum):
    """Whether a person needs to act: no, soon, now, or the report only informs."""

    OK = auto()
    WARNING = auto()
    CRITICAL = auto()
    INFO = auto()


class FileState(StrEnum):
    """Where a report's files are: in the workspace, in its archive, or deleted by retention."""

    STORED = auto()
    ARCHIVED = auto()
    DELETED = auto()


class Grading(StrEnum):
    GRADED = auto()
    WAITING = auto()
    # An automatic report can be graded, but is not work that waits for a person.
    OPTIONAL = auto()


class Report(InWorkspace):
    __tablename__ = "reports"
    __table_args__ = (
        Index(None, "workspace_id", "created_at", "id"),
        Index(None, "agent_id", "created_at", "id"),
        # Any filter is a few runs of one of these: see `listing`.
        Index("reports_cells_idx", "workspace_id", "type", "status", "grading", "created_at", "id"),
        Index("reports_agent_cells_idx", "agent_id", "type", "status", "grading", "created_at", "id"),
        Index("reports_one_automatic_a_run", "run_id", unique=True, postgresql_where=text("automatic")),
        CheckConstraint("grade BETWEEN 1 AND 5", name="grade"),
    )

    agent_id: Mapped[str] = belongs_to("agents")
    run_id: Mapped[str | None] = refers_to("runs", index=True)
    type: Mapped[ReportType]
    status: Mapped[ReportStatus]
    title: Mapped[str]
    summary: Mapped[str | None]
    file_path: Mapped[str] = mapped_column(BYTEWISE)
    file_size: Mapped[int] = mapped_column(BigInteger)
    file_type: Mapped[FileType] = mapped_column(default=FileType.MARKDOWN, server_default="MARKDOWN")
    file_state: Mapped[FileState] = mapped_column(default=FileState.STORED, server_default="STORED")
    # Each has a title, file_path, file_size and written_as.
    attachments: Mapped[list[dict[str, Any]]] = mapped_column(default=list, server_default="[]")
    metrics: Mapped[dict[str, Any]]
    automatic: Mapped[bool]
    grade: Mapped[int | None] = mapped_column(SmallInteger)
    grade_notes: Mapped[str | None]
    graded_by_id: Mapped[str | None] = refers_to("users")
    graded_at: Mapped[datetime | None]
    first_graded_at: Mapped[datetime | None]
    grading: Mapped[Grading] = mapped_column(
        Computed(
            "CASE WHEN grade IS NOT NULL THEN 'GRADED' WHEN automatic THEN 'OPTIONAL' ELSE 'WAITING' END",
            persisted=True,
        ),
        deferred=True,
    )

    agent: Mapped[Agent] = relationship(lazy="joined", innerjoin=True)


class ReportText(Table):
    """What search needs. Apart from `Report`, so that lists never load it and a grade never reindexes it."""

    __tablename__ = "report_texts"
    __table_args__ = (
        # Every search reads the whole list of pending entries, so it is kept short.
        Index(None, "terms", postgresql_using="gin", postgresql_with={"gin_pending_list_limit": 512}),
    )

    report_id: Mapped[str] = belongs_to("reports", primary_key=True)
    terms: Mapped[str] = mapped_column(TSVECTOR)
    # The start of its text, from which excerpts are cut.
    opening: Mapped[str]


class Tally(Table):
    """Sums over reports, so that a count costs the same however many there are. Triggers on `reports`
    keep them: a report counts for its agent and for all agents, on its day and for all time."""

    __tablename__ = "report_tallies"

    workspace_id: Mapped[str] = belongs_to("workspaces", primary_key=True)
    # Empty for all agents.
    agent_id: Mapped[str] = mapped_column(BYTEWISE, primary_key=True)
    # Midnight in UTC. The epoch stands for all time.
    day: Mapped[datetime] = mapped_column(primary_key=True)
    type: Mapped[ReportType] = mapped_column(primary_key=True)
    status: Mapped[ReportStatus] = mapped_column(primary_key=True)
    grading: Mapped[Grading] = mapped_column(primary_key=True)
    total: Mapped[int]
    grade_sum: Mapped[int]
    # Those that an agent wrote, and those of them that were graded within a day.
    written: Mapped[int]
    prompt: Mapped[int]
