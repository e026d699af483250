"""Feedback as Markdown, ready for a prompt."""

from collections.abc import Sequence

from nightdesk.domain.agents.models import Agent
from nightdesk.domain.feedback.items import Feedback, FeedbackKind


def letter(agent: Agent, feedback: Sequence[Feedback], *, has_more: bool) -> str:
    """Empty where there is nothing to say."""
    parts: list[str] = []
    if agent.paused_at:
        parts += "## You are paused", "Do no work until an operator resumes you.", _quoted(agent.pause_reason)
    for item in feedback:
        parts += f"## {_heading(item)} ({item.written_at:%Y-%m-%d %H:%M} UTC)", _quoted(item.text)
    if has_more:
        parts.append("More is waiting for your next check-in.")
    return "\n\n".join([f"# Feedback for {agent.name}", *filter(None, parts)]) + "\n" if parts else ""


def _heading(item: Feedback) -> str:
    author = "An operator" if item.author_name is None else item.author_name
    title = " ".join((item.title or "").split())
    match item.kind:
        case FeedbackKind.GRADE:
            return f'{author} graded your report "{title}" {item.grade} of 5'
        case FeedbackKind.RESOLUTION:
            return f'{author} resolved your issue "{title}"'
        case FeedbackKind.MESSAGE:
            return f"The {'agent' if item.from_agent else 'operator'} {author} tagged you in the chat"


def _quoted(text: str | None) -> str:
    # Every line, so that another agent's message cannot pass for a heading of ours.
    return "\n".join(f"> {line}".rstrip() for line in (text or "").splitlines())
