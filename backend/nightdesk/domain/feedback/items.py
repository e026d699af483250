"""The three kinds of feedback, as one list."""

from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum, auto
from typing import Any

from sqlalchemy import ColumnElement, Subquery, literal, null, select, true, union_all

from nightdesk.domain.access.models import User
from nightdesk.domain.chat.models import Message, Tag
from nightdesk.domain.issues.models import Issue
from nightdesk.domain.reports.models import Grading, Report, ReportStatus, ReportType


class FeedbackKind(StrEnum):
    """A report's grade, an issue's resolution, or a message that tags the agent."""

    GRADE = auto()
    RESOLUTION = auto()
    MESSAGE = auto()


@dataclass(frozen=True)
class Feedback:
    kind: FeedbackKind
    about_id: str
    written_at: datetime
    author_name: str | None
    from_agent: bool
    title: str | None
    grade: int | None
    text: str | None


def feedback_for(agent_id: ColumnElement[str]) -> Subquery:
    """All that was ever written for an agent, in the columns of `Feedback`."""
    grades = (
        select(
            literal(FeedbackKind.GRADE.value).label("kind"),
            Report.id.label("about_id"),
            Report.graded_at.label("written_at"),
            User.name.label("author_name"),
            literal(False).label("from_agent"),
            Report.title,
            Report.grade,
            Report.grade_notes.label("text"),
        )
        .outerjoin(User, User.id == Report.graded_by_id)
        .where(Report.agent_id == agent_id, Report.grading == Grading.GRADED)
        # Naming every type and status lets the index go straight to the few that are graded.
        .where(Report.type.in_(ReportType), Report.status.in_(ReportStatus))
    )
    nothing: Any = null()
    # What Nightdesk resolved itself has no resolver, and is no news to the agent that recovered.
    resolutions = (
        select(
            literal(FeedbackKind.RESOLUTION.value),
            Issue.id,
            Issue.updated_at,
            User.name,
            literal(False),
            Issue.summary,
            nothing.label("grade"),
            Issue.resolution_note,
        )
        .join(User, User.id == Issue.resolved_by_id)
        .where(Issue.agent_id == agent_id)
    )
    # With a plain join, PostgreSQL would read the whole chat for an agent that is often tagged.
    message = select(Message).where(Message.id == Tag.message_id).limit(1).lateral()
    messages = (
        select(
            literal(FeedbackKind.MESSAGE.value),
            message.c.id,
            message.c.created_at,
            message.c.author_name,
            message.c.agent_id.is_not(None),
            nothing.label("title"),
            nothing.label("grade"),
            message.c.content,
        )
        .join_from(Tag, message, true())
        .where(Tag.tagged_id == agent_id)
    )
    return union_all(grades, resolutions, messages).subquery()
