from datetime import datetime
from enum import StrEnum, auto
from typing import ClassVar

from sqlalchemy import UniqueConstraint
from sqlalchemy.orm import Mapped, mapped_column, relationship

from nightdesk.infra.tables import Entity, Table, belongs_to, refers_to


class Organisation(Entity):
    __tablename__ = "organisations"

    name: Mapped[str]


class User(Entity):
    __tablename__ = "users"

    handle: Mapped[str] = mapped_column(unique=True)
    name: Mapped[str]
    password_hash: Mapped[str | None]


class MemberRole(StrEnum):
    """An admin manages the organisation's people."""

    ADMIN = auto()
    MEMBER = auto()


class Member(Table):
    __tablename__ = "members"

    organisation_id: Mapped[str] = belongs_to("organisations", primary_key=True)
    user_id: Mapped[str] = belongs_to("users", primary_key=True, index=True)
    role: Mapped[MemberRole]
    created_at: Mapped[datetime]

    user: Mapped[User] = relationship(lazy="joined", innerjoin=True)


class Visibility(StrEnum):
    """Every member sees an open workspace; only its operators see a private one."""

    OPEN = auto()
    PRIVATE = auto()


class Workspace(Entity):
    __tablename__ = "workspaces"
    __table_args__ = (UniqueConstraint("organisation_id", "slug"),)

    organisation_id: Mapped[str] = belongs_to("organisations")
    slug: Mapped[str]
    name: Mapped[str]
    visibility: Mapped[Visibility]
    is_demo: Mapped[bool] = mapped_column(default=False)


class InWorkspace(Entity):
    """A row that is seen by those who see its workspace."""

    __abstract__ = True

    # An agent sees such a row only where its `agent_id` is that agent's.
    private_to_agent: ClassVar[bool] = False

    workspace_id: Mapped[str] = belongs_to("workspaces", sort_order=-1)


class OperatorRole(StrEnum):
    """An admin also manages the workspace's settings, roster and keys."""

    ADMIN = auto()
    OPERATOR = auto()


class Operator(Table):
    __tablename__ = "operators"

    workspace_id: Mapped[str] = belongs_to("workspaces", primary_key=True)
    user_id: Mapped[str] = belongs_to("users", primary_key=True, index=True)
    role: Mapped[OperatorRole]

    user: Mapped[User] = relationship(lazy="joined", innerjoin=True)


class TokenKind(StrEnum):
    """Whom a token speaks for: a user, an agent, one run, any agent of a workspace, or a synced folder."""

    API = auto()
    AGENT = auto()
    RUN = auto()
    WORKSPACE = auto()
    SYNC = auto()


class Token(Entity):
    __tablename__ = "tokens"

    digest: Mapped[bytes] = mapped_column(unique=True)
    kind: Mapped[TokenKind]
    name: Mapped[str]
    last_characters: Mapped[str]
    organisation_id: Mapped[str] = belongs_to("organisations")
    user_id: Mapped[str | None] = belongs_to("users", index=True)
    workspace_id: Mapped[str | None] = belongs_to("workspaces", index=True)
    agent_id: Mapped[str | None] = belongs_to("agents", index=True)
    run_id: Mapped[str | None] = belongs_to("runs", index=True)
    # The token that started the run. Revoking it revokes this one.
    parent_id: Mapped[str | None] = refers_to("tokens", index=True)
    last_used_at: Mapped[datetime | None]
    expires_at: Mapped[datetime | None]
    revoked_at: Mapped[datetime | None]


class Session(Entity):
    """A signed-in browser."""

    __tablename__ = "sessions"

    digest: Mapped[bytes] = mapped_column(unique=True)
    user_id: Mapped[str] = belongs_to("users", index=True)
    expires_at: Mapped[datetime]
