from datetime import datetime
from enum import StrEnum, auto
from typing import Any

from sqlalchemy import BigInteger, Index
from sqlalchemy.orm import Mapped, mapped_column, relationship

from nightdesk.domain.access.models import InWorkspace
from nightdesk.domain.agents.models import Agent
from nightdesk.infra.tables import Table, belongs_to


class RunStatus(StrEnum):
    """How a run stands or ended. A skipped run did not start because its agent was paused."""

    RUNNING = auto()
    SUCCEEDED = auto()
    FAILED = auto()
    STOPPED = auto()
    TIMED_OUT = auto()
    MISSED = auto()
    SKIPPED = auto()


FAILURES = (RunStatus.FAILED, RunStatus.TIMED_OUT, RunStatus.MISSED)


class Run(InWorkspace):
    __tablename__ = "runs"
    __table_args__ = (
        Index(None, "workspace_id", "started_at", "id"),
        Index(None, "workspace_id", "status", "started_at", "id"),
        Index(None, "agent_id", "started_at", "id"),
        Index(None, "workspace_id", "workflow", "started_at", "id", postgresql_where="workflow IS NOT NULL"),
        Index(None, "workspace_id", "worker", "started_at", "id", postgresql_where="worker IS NOT NULL"),
    )
    private_to_agent = True

    agent_id: Mapped[str] = belongs_to("agents")
    status: Mapped[RunStatus]
    workflow: Mapped[str | None]
    worker: Mapped[str | None]
    command: Mapped[str | None]
    trace_id: Mapped[str | None]
    started_at: Mapped[datetime]
    finished_at: Mapped[datetime | None]
    # Null where only the end is known, as for a report that came with no run.
    duration_ms: Mapped[int | None] = mapped_column(BigInteger)
    exit_code: Mapped[int | None]
    error: Mapped[str | None]
    failed_step: Mapped[str | None]
    model: Mapped[str | None]
    input_tokens: Mapped[int | None]
    output_tokens: Mapped[int | None]
    cost_usd: Mapped[float | None]
    step_count: Mapped[int] = mapped_column(default=0)
    transcript_characters: Mapped[int] = mapped_column(default=0)

    agent: Mapped[Agent] = relationship(lazy="joined", innerjoin=True)


class RunAccount(Table):
    """What a run says that it found and did. Apart from `Run`, so that lists never load it."""

    __tablename__ = "run_accounts"

    run_id: Mapped[str] = belongs_to("runs", primary_key=True)
    result: Mapped[str | None]
    findings: Mapped[list[dict[str, Any]]]
    actions: Mapped[list[dict[str, Any]]]
    # Whether the run stated its totals; else they are the sums of its steps.
    states_tokens: Mapped[bool] = mapped_column(default=False)
    states_cost: Mapped[bool] = mapped_column(default=False)


class StepKind(StrEnum):
    """A call to a model, a call to a tool, or what the run printed."""

    MODEL = auto()
    TOOL = auto()
    OUTPUT = auto()


class Step(Table):
    __tablename__ = "steps"

    run_id: Mapped[str] = belongs_to("runs", primary_key=True)
    seq: Mapped[int] = mapped_column(primary_key=True)
    kind: Mapped[StepKind]
    name: Mapped[str]
    failed: Mapped[bool]
    input: Mapped[str | None]
    output: Mapped[str | None]
    started_at: Mapped[datetime]
    duration_ms: Mapped[int | None]
    input_tokens: Mapped[int | None]
    output_tokens: Mapped[int | None]
    cost_usd: Mapped[float | None]


class FindingSeverity(StrEnum):
    """How much a finding matters."""

    INFO = auto()
    WARNING = auto()
    CRITICAL = auto()
