from datetime import datetime

from sqlalchemy import ARRAY, Text
from sqlalchemy.orm import Mapped, mapped_column

from nightdesk.domain.access.models import MemberRole
from nightdesk.infra.tables import Entity, Table, belongs_to


class Invitation(Entity):
    __tablename__ = "invitations"

    digest: Mapped[bytes] = mapped_column(unique=True)
    organisation_id: Mapped[str] = belongs_to("organisations", index=True)
    invited_by_id: Mapped[str] = belongs_to("users")
    note: Mapped[str | None]
    role: Mapped[MemberRole]
    workspace_ids: Mapped[list[str]] = mapped_column(ARRAY(Text))
    expires_at: Mapped[datetime]


class SignInLink(Table):
    """A user has one at most: a fresh link ends the one before."""

    __tablename__ = "sign_in_links"

    user_id: Mapped[str] = belongs_to("users", primary_key=True)
    digest: Mapped[bytes] = mapped_column(unique=True)
    expires_at: Mapped[datetime]


class PasswordAttempts(Table):
    __tablename__ = "password_attempts"

    key: Mapped[bytes] = mapped_column(primary_key=True)
    count: Mapped[int]
    expires_at: Mapped[datetime]
