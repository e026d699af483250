from sqlalchemy import UniqueConstraint
from sqlalchemy.orm import Mapped, mapped_column

from nightdesk.domain.access.models import InWorkspace
from nightdesk.infra.tables import BYTEWISE, Table, belongs_to, refers_to

PREVIEW_CHARACTERS = 300


class Chat(Table):
    """Its messages are numbered with no gaps, so counting the unread ones is a subtraction."""

    __tablename__ = "chats"

    workspace_id: Mapped[str] = belongs_to("workspaces", primary_key=True)
    last_seq: Mapped[int]
    # Messages up to this one are deleted. Numbers go on from there, so that no cursor has to move back.
    cleared_seq: Mapped[int] = mapped_column(default=0)


class Message(InWorkspace):
    __tablename__ = "messages"
    __table_args__ = (UniqueConstraint("workspace_id", "seq"),)

    seq: Mapped[int]
    user_id: Mapped[str | None] = refers_to("users")
    agent_id: Mapped[str | None] = belongs_to("agents", index=True)
    run_id: Mapped[str | None] = refers_to("runs", index=True)
    author_name: Mapped[str]
    content: Mapped[str]

    @property
    def preview(self) -> str:
        return self.content[:PREVIEW_CHARACTERS]


class Tag(Table):
    """Whom a message tagged when it was posted."""

    __tablename__ = "tags"

    # A user or an agent.
    tagged_id: Mapped[str] = mapped_column(BYTEWISE, primary_key=True)
    workspace_id: Mapped[str] = mapped_column(BYTEWISE, primary_key=True)
    seq: Mapped[int] = mapped_column(primary_key=True)
    message_id: Mapped[str] = belongs_to("messages", index=True)


class ReadCursor(Table):
    __tablename__ = "read_cursors"

    workspace_id: Mapped[str] = belongs_to("workspaces", primary_key=True)
    user_id: Mapped[str] = belongs_to("users", primary_key=True)
    seq: Mapped[int]
