from datetime import date
from enum import StrEnum, auto

from sqlalchemy import BigInteger, Identity, Index, text
from sqlalchemy.orm import Mapped, mapped_column, relationship

from nightdesk.definitions import Kind
from nightdesk.domain.access.models import InWorkspace
from nightdesk.domain.agents.models import Agent
from nightdesk.infra.tables import BYTEWISE, Table, belongs_to, refers_to


class SignalKind(StrEnum):
    """An item was used, denied a tool call, blocked something, redacted something, or sent work back."""

    USE = auto()
    DENIAL = auto()
    BLOCK = auto()
    REDACTION = auto()
    REVISE = auto()


class Signal(InWorkspace):
    """It names its item, which need not have been synced yet. `created_at` is when it happened."""

    __tablename__ = "signals"
    __table_args__ = (Index(None, "workspace_id", "item_kind", "item_slug", "created_at", "id"),)
    private_to_agent = True

    agent_id: Mapped[str] = belongs_to("agents")
    run_id: Mapped[str | None] = refers_to("runs", index=True)
    kind: Mapped[SignalKind]
    item_kind: Mapped[Kind]
    item_name: Mapped[str]
    item_slug: Mapped[str] = mapped_column(BYTEWISE)
    count: Mapped[int]
    detail: Mapped[str | None]

    agent: Mapped[Agent] = relationship(lazy="joined", innerjoin=True)


class Tally(Table):
    """A sum for one day in UTC. Writers only ever add rows, so none waits; a job later merges them."""

    __abstract__ = True

    id: Mapped[int] = mapped_column(BigInteger, Identity(), primary_key=True, sort_order=-1)
    day: Mapped[date]
    merged: Mapped[bool] = mapped_column(server_default=text("false"))
    count: Mapped[int] = mapped_column(BigInteger)


class SignalTally(Tally):
    __tablename__ = "signal_tallies"
    __table_args__ = (Index(None, "workspace_id", "day"), Index(None, "day", postgresql_where="NOT merged"))

    workspace_id: Mapped[str] = belongs_to("workspaces")
    kind: Mapped[SignalKind]
    item_kind: Mapped[Kind]
    item_slug: Mapped[str] = mapped_column(BYTEWISE)
