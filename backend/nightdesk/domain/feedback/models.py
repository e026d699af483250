from datetime import datetime

from sqlalchemy.orm import Mapped, mapped_column

from nightdesk.infra.tables import BYTEWISE, Table, belongs_to, refers_to


class Receipt(Table):
    """That an agent was given a piece of feedback. The feedback itself is stored where it was written."""

    __tablename__ = "receipts"

    agent_id: Mapped[str] = belongs_to("agents", primary_key=True)
    # A graded report, a resolved issue, or a message.
    about_id: Mapped[str] = mapped_column(BYTEWISE, primary_key=True, index=True)
    # When what it was given had been written. A later grade or note is new feedback.
    written_at: Mapped[datetime]
    read_at: Mapped[datetime]
    run_id: Mapped[str | None] = refers_to("runs", index=True)
    # Handed to a wrapped command, which may not have opened the file.
    in_file: Mapped[bool]
