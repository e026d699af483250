from datetime import datetime
from typing import Any

from sqlalchemy import ARRAY, Index, Text, UniqueConstraint
from sqlalchemy.orm import Mapped, mapped_column, relationship

from nightdesk.definitions import Kind, Status, Tool
from nightdesk.domain.access.models import InWorkspace
from nightdesk.infra.tables import BYTEWISE, Table, belongs_to, refers_to


class Folder(InWorkspace):
    __tablename__ = "folders"
    __table_args__ = (UniqueConstraint("workspace_id", "name"),)

    name: Mapped[str]
    # A digest of its path, which tells two folders of one name apart.
    location: Mapped[str | None]
    synced_at: Mapped[datetime]


class Scanned:
    """What the scanner says of an item and of a support file alike."""

    # The sender's own digest of the upload, by which it later says "this one is unchanged".
    digest: Mapped[str]
    path: Mapped[str]
    personal: Mapped[bool]
    findings: Mapped[list[dict[str, Any]]]
    secrets: Mapped[list[str]] = mapped_column(ARRAY(Text))


class Item(Scanned, InWorkspace):
    """One definition. A deleted one keeps its row and its history, and comes back with its file."""

    __tablename__ = "items"
    __table_args__ = (Index(None, "workspace_id", "slug", "id"),)

    folder_id: Mapped[str] = belongs_to("folders", index=True)
    # `path`, or `path#part`. Unique in its folder, by the workspace's lock: it can be too long to index.
    key: Mapped[str]
    kind: Mapped[Kind]
    tool: Mapped[Tool]
    name: Mapped[str]
    slug: Mapped[str] = mapped_column(BYTEWISE)
    part: Mapped[str | None]
    line: Mapped[int]
    aliases: Mapped[list[str]] = mapped_column(ARRAY(Text))
    plugin: Mapped[str | None]
    description: Mapped[str | None]
    status: Mapped[Status]
    references: Mapped[list[dict[str, Any]]]
    # The fields of `TraitsInput` that its kind has. Empty where the file could not be parsed.
    traits: Mapped[dict[str, Any]]
    version: Mapped[str] = mapped_column(BYTEWISE)
    crlf: Mapped[bool] = mapped_column(server_default="false")
    bom: Mapped[bool] = mapped_column(server_default="false")
    changed_at: Mapped[datetime]
    removed_at: Mapped[datetime | None]
    # Set by hand, where the name does not lead to its runs.
    linked_agent_id: Mapped[str | None] = refers_to("agents")

    folder: Mapped[Folder] = relationship(lazy="joined", innerjoin=True)


class ItemVersion(InWorkspace):
    """What an item was from `created_at` until its next row. A change that is undone makes a third row."""

    __tablename__ = "item_versions"
    __table_args__ = (Index(None, "item_id", "created_at", "id"),)

    item_id: Mapped[str] = belongs_to("items")
    version: Mapped[str] = mapped_column(BYTEWISE)


class ItemContent(Table):
    """A version's text, stored once a workspace. `version` is its SHA-256."""

    __tablename__ = "item_contents"

    workspace_id: Mapped[str] = belongs_to("workspaces", primary_key=True)
    version: Mapped[str] = mapped_column(BYTEWISE, primary_key=True)
    content: Mapped[str]


class SupportFile(Scanned, InWorkspace):
    """A file that is not itself an item: a manifest, MCP settings, or one whose parts are items."""

    __tablename__ = "support_files"

    folder_id: Mapped[str] = belongs_to("folders", index=True)
    # Only where its parts are items, since an edit to one of them is an edit to this.
    content: Mapped[str | None] = mapped_column(deferred=True)

    folder: Mapped[Folder] = relationship(lazy="joined", innerjoin=True)
