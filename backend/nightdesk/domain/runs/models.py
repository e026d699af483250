from datetime import datetime, timedelta
from enum import StrEnum, auto
from typing import Any

from sqlalchemy import BigInteger, Index, literal_column, text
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
        Index(None, "trace_id", postgresql_where=text("trace_id IS NOT NULL")),
        Index(None, "agent_id", "thread_id", postgresql_where=text("thread_id IS NOT NULL")),
        Index("runs_running_idx", "id", postgresql_where=text("status = 'RUNNING'")),
        Index(
            "runs_failed_idx",
            "workspace_id",
            text("greatest(finished_at, created_at)"),
            postgresql_where=text("status IN ('FAILED', 'TIMED_OUT', 'MISSED')"),
        ),
        Index("runs_unreviewed_idx", "id", postgresql_where=text("unreviewed")),
    )
    private_to_agent = True

    agent_id: Mapped[str] = belongs_to("agents")
    status: Mapped[RunStatus]
    workflow: Mapped[str | None]
    worker: Mapped[str | None]
    command: Mapped[str | None]
    trace_id: Mapped[str | None]
    thread_id: Mapped[str | None]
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

    # How many due times in a row a missed run stands for.
    missed_count: Mapped[int | None]
    # What a run that claimed success did not deliver.
    shortfall: Mapped[str | None]
    # Ended by Nightdesk at its longest duration, and not heard from since.
    overdue: Mapped[bool] = mapped_column(server_default="false", default=False)
    # An admin purged a report of it after it ended, so no automatic one takes that report's place.
    report_purged: Mapped[bool] = mapped_column(server_default="false", default=False)
    # Made from a trace, whose spans decide its agent, its times and its end.
    traced: Mapped[bool] = mapped_column(server_default="false", default=False)
    # When spans last came, while such a run waits for its root span.
    last_span_at: Mapped[datetime | None]
    # Changed in a way that can wait some seconds for its review, which then takes many runs at once.
    unreviewed: Mapped[bool] = mapped_column(server_default="false", default=False)

    agent: Mapped[Agent] = relationship(lazy="joined", innerjoin=True)

    def end(self, time: datetime) -> None:
        self.finished_at = max(self.started_at, time)
        # Whoever knows only one time gives it as both.
        took = (self.finished_at - self.started_at) // timedelta(milliseconds=1)
        self.duration_ms = None if time == self.started_at else took


# Literals, because a prepared statement's parameter would keep PostgreSQL from the partial indexes.
IS_RUNNING = Run.status == text("'RUNNING'")
HAS_FAILED = Run.status.in_([literal_column(f"'{status.name}'") for status in FAILURES])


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
    # The token counts of its thread so far, as the runtime gave them.
    thread_totals: Mapped[dict[str, Any] | None]

    @classmethod
    def empty(cls, run_id: str) -> "RunAccount":
        return cls(run_id=run_id, findings=[], actions=[])


class StepKind(StrEnum):
    """A call to a model or a tool, what the run printed, an agent at work, or any other span of a trace."""

    MODEL = auto()
    TOOL = auto()
    OUTPUT = auto()
    AGENT = auto()
    SPAN = auto()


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
    # False where the steps above or below it already account for its usage.
    counted: Mapped[bool] = mapped_column(server_default="true", default=True)
    # A span's ids are unique only within its trace, so each is led by the trace's.
    span: Mapped[bytes | None]
    parent_span: Mapped[bytes | None]
    agent_name: Mapped[str | None]

    @property
    def span_id(self) -> str | None:
        return self.span[-8:].hex() if self.span else None

    @property
    def parent_span_id(self) -> str | None:
        return self.parent_span[-8:].hex() if self.parent_span else None


class FindingSeverity(StrEnum):
    """How much a finding matters."""

    INFO = auto()
    WARNING = auto()
    CRITICAL = auto()
