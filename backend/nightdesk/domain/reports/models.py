from datetime import datetime
from enum import StrEnum, auto
from typing import Any

from sqlalchemy import BigInteger, CheckConstraint, Index, SmallInteger, text
from sqlalchemy.orm import Mapped, mapped_column, relationship

from nightdesk.domain.access.models import InWorkspace
from nightdesk.domain.agents.models import Agent
from nightdesk.infra.tables import BYTEWISE, belongs_to, refers_to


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


class Report(InWorkspace):
    __tablename__ = "reports"
    __table_args__ = (
        Index(None, "workspace_id", "created_at", "id"),
        Index(None, "agent_id", "created_at", "id"),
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
    metrics: Mapped[dict[str, Any]]
    automatic: Mapped[bool]
    grade: Mapped[int | None] = mapped_column(SmallInteger)
    grade_notes: Mapped[str | None]
    graded_by_id: Mapped[str | None] = refers_to("users")
    graded_at: Mapped[datetime | None]

    agent: Mapped[Agent] = relationship(lazy="joined", innerjoin=True)
