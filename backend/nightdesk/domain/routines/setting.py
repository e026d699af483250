"""What operators expect of an agent, and what they allow it."""

from datetime import datetime
from typing import Annotated, Self

from pydantic import Field, model_validator
from sqlalchemy import delete, select

from nightdesk.domain.access.rights import Actor, Right, fetch
from nightdesk.domain.agents.models import Agent
from nightdesk.domain.desk import Subject, Uow
from nightdesk.domain.inputs import Dollars, Id, Input, Name, Text
from nightdesk.domain.refusals import Invalid
from nightdesk.domain.routines.models import DEFAULT_LONGEST, Limits, Routine
from nightdesk.infra.ids import new_id
from nightdesk.infra.schedules import MAX_CHARACTERS, Schedule, ScheduleError, parse_schedule

_MONTH_SECONDS = 31 * 86_400


class MetricBoundInput(Input):
    name: Name
    """A metric of the run's report, or one of duration_s, input_tokens, output_tokens and cost_usd."""
    min: float | None = None
    max: float | None = None

    @model_validator(mode="after")
    def _can_be_met(self) -> Self:
        if self.min is not None and self.max is not None and self.min > self.max:
            raise ValueError("must not have a min above its max")
        return self


class ScheduleInput(Input):
    schedule: Annotated[str, Text(MAX_CHARACTERS)]
    """Cron, or words such as `every 15 minutes` and `weekdays at 07:30`."""
    timezone: Annotated[str, Text(64)] | None = None
    """The zone of the schedule's times. By default the agent's."""

    def times(self, default_zone: str = "UTC") -> Schedule:
        try:
            return parse_schedule(self.schedule, self.timezone or default_zone)
        except ScheduleError as error:
            raise Invalid(f"{error.field} {error}", field=error.field) from None


class RoutineSetInput(ScheduleInput):
    agent_id: Id
    grace_seconds: Annotated[int, Field(ge=0, le=_MONTH_SECONDS)] = 600
    """How late a run may start. Ten minutes by default."""
    max_duration_seconds: Annotated[int, Field(ge=1, le=_MONTH_SECONDS)] = int(
        DEFAULT_LONGEST.total_seconds()
    )
    """A run that takes longer is timed out. 24 hours by default."""
    requires_report: bool = False
    """Each run must submit a report of its own."""
    requires_attachment: bool = False
    """Each run's report must have an attachment."""
    required_sections: Annotated[list[Name], Field(max_length=20)] = []
    """Headings that must have something under them, in each run's report or final answer."""
    metric_bounds: Annotated[list[MetricBoundInput], Field(max_length=20)] = []
    """Figures that each run must give, within these bounds."""


class RoutineClearInput(Input):
    agent_id: Id


class AgentLimitsSetInput(Input):
    agent_id: Id
    daily_budget_usd: Dollars | None = None
    """For a day in its routine's time zone, else its own. Left out, there is no budget."""
    pause_when_exceeded: bool = False
    """Also pause the agent when it passes its budget, or runs far more often than its routine."""


async def set_routine(uow: Uow, actor: Actor, input: RoutineSetInput) -> Routine:
    """States when an agent should run and what it must deliver, in place of any routine before."""
    agent = await _agent(uow, actor, input.agent_id)
    times = input.times(agent.timezone)
    routine = await uow.db.scalar(select(Routine).filter_by(agent_id=agent.id).with_for_update(of=Routine))
    if routine is None or routine.times != times:
        routine = routine or Routine(
            id=new_id("rtn"), created_at=uow.now, workspace_id=agent.workspace_id, agent=agent
        )
        # A new schedule expects nothing of the past.
        routine.settled_until = uow.now
    for name, value in input.model_dump(exclude={"agent_id"}).items():
        setattr(routine, name, value)
    routine.schedule, routine.timezone, routine.check_at = input.schedule.strip(), times.zone.key, uow.now
    uow.db.add(routine)
    return routine


async def clear_routine(uow: Uow, actor: Actor, input: RoutineClearInput) -> Agent:
    """Stops expecting runs of an agent."""
    agent = await _agent(uow, actor, input.agent_id)
    await uow.db.execute(delete(Routine).filter_by(agent_id=agent.id))
    return agent


async def set_limits(uow: Uow, actor: Actor, input: AgentLimitsSetInput) -> Agent:
    """Sets an agent's daily budget, and whether going past its limits pauses it."""
    agent = await _agent(uow, actor, input.agent_id)
    limits = await uow.db.get(Limits, agent.id) or Limits(agent_id=agent.id)
    if limits.daily_budget_usd != input.daily_budget_usd or not limits.pause_when_exceeded:
        limits.budget_passed_on = None
    limits.daily_budget_usd, limits.pause_when_exceeded = input.daily_budget_usd, input.pause_when_exceeded
    uow.db.add(limits)
    return agent


async def preview(uow: Uow, actor: Actor, input: ScheduleInput) -> list[datetime]:
    actor.require_user()
    return input.times().preview(uow.now)


async def _agent(uow: Uow, actor: Actor, agent_id: str) -> Agent:
    agent = await fetch(uow, actor, Agent, agent_id, Right.OPERATE, lock=True)
    uow.changed(Subject.AGENTS, agent.workspace_id)
    return agent
