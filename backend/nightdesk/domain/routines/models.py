from datetime import date, datetime, timedelta
from typing import Any

from sqlalchemy import ARRAY, Text
from sqlalchemy.orm import Mapped, mapped_column, relationship

from nightdesk.domain.access.models import InWorkspace
from nightdesk.domain.agents.models import Agent
from nightdesk.infra.schedules import Schedule, parse_schedule
from nightdesk.infra.tables import Table, belongs_to

# Also that of a run whose agent has no routine.
DEFAULT_LONGEST = timedelta(hours=24)


class Routine(InWorkspace):
    __tablename__ = "routines"
    private_to_agent = True

    agent_id: Mapped[str] = belongs_to("agents", unique=True)
    schedule: Mapped[str]
    timezone: Mapped[str]
    grace_seconds: Mapped[int]
    max_duration_seconds: Mapped[int]
    requires_report: Mapped[bool]
    requires_attachment: Mapped[bool]
    required_sections: Mapped[list[str]] = mapped_column(ARRAY(Text))
    metric_bounds: Mapped[list[dict[str, Any]]]
    # Due times up to this one are dealt with: missed, or excused.
    settled_until: Mapped[datetime]
    # No miss can happen before this. Runs only ever move the next one later, so they need not write here.
    check_at: Mapped[datetime] = mapped_column(index=True)

    agent: Mapped[Agent] = relationship(lazy="joined", innerjoin=True)

    @property
    def times(self) -> Schedule:
        return parse_schedule(self.schedule, self.timezone)


class Limits(Table):
    """Apart from the routine, because an agent that runs on demand has a budget too."""

    __tablename__ = "agent_limits"

    agent_id: Mapped[str] = belongs_to("agents", primary_key=True)
    daily_budget_usd: Mapped[float | None]
    pause_when_exceeded: Mapped[bool]
    # Once a day is enough: an operator who resumes the agent has seen it.
    budget_passed_on: Mapped[date | None]


class Uptime(Table):
    """One row: the latest stretch in which some server could take a run."""

    __tablename__ = "uptime"

    id: Mapped[int] = mapped_column(primary_key=True, autoincrement=False)
    since: Mapped[datetime]
    until: Mapped[datetime]
