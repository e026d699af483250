from datetime import datetime
from enum import StrEnum, auto
from typing import Any

from sqlalchemy import JSON, Index
from sqlalchemy.orm import Mapped, mapped_column

from nightdesk.domain.access.models import InWorkspace
from nightdesk.infra.tables import Table, belongs_to, refers_to


class EditStatus(StrEnum):
    """APPROVED and UNDOING wait for the folder. After a CONFLICT, nothing was written."""

    PROPOSED = auto()
    APPROVED = auto()
    APPLIED = auto()
    CONFLICT = auto()
    REJECTED = auto()
    UNDOING = auto()
    UNDONE = auto()


WAITING = EditStatus.APPROVED, EditStatus.UNDOING
OPEN = EditStatus.PROPOSED, *WAITING


class Edit(InWorkspace):
    """A proposed change to one file. Once it is applied, it is the checkpoint that Undo goes back to."""

    __tablename__ = "edits"
    __table_args__ = (
        Index(None, "workspace_id", "created_at", "id"),
        Index(None, "item_id", "created_at", "id"),
        Index(None, "folder_id", "status"),
    )

    item_id: Mapped[str] = belongs_to("items")
    folder_id: Mapped[str] = belongs_to("folders")
    path: Mapped[str]
    # The whole file, redacted and with LF line ends.
    before: Mapped[str]
    after: Mapped[str]
    diff: Mapped[str]
    crlf: Mapped[bool]
    bom: Mapped[bool]
    # A letter for each line end that the file had, from the folder that applied it.
    line_ends: Mapped[str | None]
    summary: Mapped[str | None]
    findings: Mapped[list[dict[str, Any]] | None] = mapped_column(JSON(none_as_null=True))
    privilege: Mapped[str | None]
    status: Mapped[EditStatus]
    reason: Mapped[str | None]
    by_coach: Mapped[bool] = mapped_column(default=False)
    turn_id: Mapped[str | None] = refers_to("coach_turns", index=True)
    proposed_by_id: Mapped[str | None] = refers_to("users")
    decided_by_id: Mapped[str | None] = refers_to("users")
    approved_at: Mapped[datetime | None]
    applied_at: Mapped[datetime | None]
    undone_at: Mapped[datetime | None]


class Applier(Table):
    """When a folder last asked for approved edits."""

    __tablename__ = "folder_appliers"

    folder_id: Mapped[str] = belongs_to("folders", primary_key=True)
    seen_at: Mapped[datetime]
    privileged: Mapped[bool]


class Conversation(InWorkspace):
    """One person's talk with the coach, about an item, an issue or both. Nobody else sees it."""

    __tablename__ = "coach_conversations"
    __table_args__ = (Index(None, "workspace_id", "user_id", "created_at", "id"),)

    user_id: Mapped[str] = belongs_to("users")
    item_id: Mapped[str | None] = refers_to("items", index=True)
    issue_id: Mapped[str | None] = refers_to("issues", index=True)
    # Its issue's summary, else the start of its first question. Null until something is asked.
    title: Mapped[str | None]


class CoachTurnStatus(StrEnum):
    """LIMITED means that it reached the bound on steps or cost. What was said until then is kept."""

    RUNNING = auto()
    DONE = auto()
    STOPPED = auto()
    LIMITED = auto()
    FAILED = auto()


class Turn(InWorkspace):
    """A question, and the answer as far as it has come."""

    __tablename__ = "coach_turns"
    __table_args__ = (
        Index(None, "conversation_id", "created_at"),
        Index("coach_turns_running_idx", "workspace_id", postgresql_where="status = 'RUNNING'"),
    )

    conversation_id: Mapped[str] = belongs_to("coach_conversations")
    question: Mapped[str]
    answer: Mapped[str] = mapped_column(default="")
    status: Mapped[CoachTurnStatus]
    error: Mapped[str | None]
    model_name: Mapped[str]
    # Each has a kind, an id and a label.
    sources: Mapped[list[dict[str, Any]]] = mapped_column(default=list)
    steps: Mapped[int] = mapped_column(default=0)
    priced_steps: Mapped[int] = mapped_column(default=0)
    known_cost_usd: Mapped[float] = mapped_column(default=0)
    # Which worker may write it: one that takes over after another was lost counts this up.
    attempt: Mapped[int] = mapped_column(default=0)
