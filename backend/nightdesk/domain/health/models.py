from datetime import datetime
from decimal import Decimal

from sqlalchemy import BigInteger, Index, UniqueConstraint
from sqlalchemy.orm import Mapped, mapped_column

from nightdesk.domain.access.models import InWorkspace
from nightdesk.domain.runs.models import RunStatus
from nightdesk.domain.signals.models import Tally
from nightdesk.infra.tables import BYTEWISE


class RunTally(Tally):
    """Written by a trigger on `runs`: a run that changes is taken out of one sum and put into another.

    It has no foreign keys, since the runs of a workspace that is being deleted are taken out too.
    """

    __tablename__ = "run_tallies"
    __table_args__ = (Index(None, "workspace_id", "day"), Index(None, "day", postgresql_where="NOT merged"))

    workspace_id: Mapped[str] = mapped_column(BYTEWISE)
    agent_id: Mapped[str] = mapped_column(BYTEWISE)
    workflow: Mapped[str | None] = mapped_column(BYTEWISE)
    worker: Mapped[str | None] = mapped_column(BYTEWISE)
    status: Mapped[RunStatus]
    failed_step: Mapped[str | None] = mapped_column(BYTEWISE)
    # How many of the runs have a known cost.
    priced: Mapped[int] = mapped_column(BigInteger)
    # Decimal, so that what is taken out cancels exactly.
    cost_usd: Mapped[Decimal]


class EvalResult(InWorkspace):
    """It names its eval, which need not have been synced yet."""

    __tablename__ = "eval_results"
    __table_args__ = (UniqueConstraint("workspace_id", "eval_slug", "agent_slug", "ran_at"),)

    eval_name: Mapped[str]
    eval_slug: Mapped[str] = mapped_column(BYTEWISE)
    agent_name: Mapped[str | None]
    # Empty where the result is for whatever the eval's file names.
    agent_slug: Mapped[str] = mapped_column(BYTEWISE)
    pass_rate: Mapped[float]
    cases: Mapped[int | None]
    ran_at: Mapped[datetime]
