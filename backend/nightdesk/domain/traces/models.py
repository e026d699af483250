from datetime import datetime

from sqlalchemy.orm import Mapped, mapped_column

from nightdesk.infra.tables import BYTEWISE, Table, belongs_to


class HeldSpan(Table):
    """A span whose trace has shown no AI span yet. It becomes a step if one follows."""

    __tablename__ = "held_spans"

    workspace_id: Mapped[str] = belongs_to("workspaces", primary_key=True)
    trace_id: Mapped[str] = mapped_column(BYTEWISE, primary_key=True)
    span_id: Mapped[str] = mapped_column(BYTEWISE, primary_key=True)
    # Where it came with an agent's token. No other agent's run may then take it.
    sender_id: Mapped[str | None]
    content: Mapped[bytes]
    created_at: Mapped[datetime] = mapped_column(index=True)
