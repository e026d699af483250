from datetime import datetime

from sqlalchemy import BigInteger, Index, text
from sqlalchemy.orm import Mapped, mapped_column

from nightdesk.infra.tables import BYTEWISE, Table, belongs_to

DEFAULT_QUOTA_BYTES = 5 * 1024**3
DEFAULT_RETENTION_DAYS = 30


class File(Table):
    __tablename__ = "files"
    __table_args__ = (
        Index(None, "workspace_id", "created_at", postgresql_where=text("archived_size IS NULL")),
        Index(None, "workspace_id", "written_as", postgresql_where=text("written_as IS NOT NULL")),
        Index(None, "workspace_id", "key", postgresql_where=text("key IS NOT NULL")),
    )

    workspace_id: Mapped[str] = belongs_to("workspaces", primary_key=True)
    path: Mapped[str] = mapped_column(BYTEWISE, primary_key=True)
    # Where the bytes are in the workspace's part of the store, if not at `path`. So a move copies nothing.
    key: Mapped[str | None] = mapped_column(BYTEWISE)
    size: Mapped[int] = mapped_column(BigInteger)
    # Compressed. Null while it is in the workspace.
    archived_size: Mapped[int | None] = mapped_column(BigInteger)
    # Null for a file that is not text.
    encoding: Mapped[str | None]
    # Of an upload, so that a retry is told from a second file of that name.
    digest: Mapped[bytes | None]
    # Null until it is submitted.
    report_id: Mapped[str | None] = mapped_column(BYTEWISE)
    # Its path before it moved into its report's folder.
    written_as: Mapped[str | None] = mapped_column(BYTEWISE)
    created_at: Mapped[datetime]

    @property
    def store_key(self) -> str:
        return f"{self.workspace_id}/{self.key or self.path}"


class Storage(Table):
    """A workspace's use of the store, and its settings. One with no row yet has the defaults."""

    __tablename__ = "storages"

    workspace_id: Mapped[str] = belongs_to("workspaces", primary_key=True)
    used_bytes: Mapped[int] = mapped_column(BigInteger)
    archive_bytes: Mapped[int] = mapped_column(BigInteger)
    quota_bytes: Mapped[int] = mapped_column(BigInteger)
    retention_days: Mapped[int]
    deletes_old_files: Mapped[bool]
    step_retention_days: Mapped[int | None]
