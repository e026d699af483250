from collections.abc import Sequence
from datetime import datetime
from types import SimpleNamespace

import strawberry

from nightdesk.api.graphql.context import Info
from nightdesk.api.graphql.fields import described, later, object_type, resolves
from nightdesk.api.graphql.mutations import Outcome, Payload, UserError, mutation, result, user_error
from nightdesk.domain.agents.models import Agent
from nightdesk.domain.health.run_stats import RunStats
from nightdesk.domain.health.track_records import records_of_agents
from nightdesk.domain.refusals import Forbidden, Invalid
from nightdesk.domain.routines import models, setting
from nightdesk.domain.routines.reading import find_due_times, find_limits, find_routines
from nightdesk.domain.runs.models import Run
from nightdesk.domain.runs.reading import recent_runs


@object_type
class MetricBound:
    """A figure that each run must give."""

    name: str = described("The metric.")
    min: float | None = described("Its least value.")
    max: float | None = described("Its greatest value.")


@object_type
class Routine:
    """When an agent is expected to run, and what it must deliver."""

    id: strawberry.ID = described("Its id.")
    schedule: str = described("Cron or words, as it was given.")
    timezone: str = described("The zone of the schedule's times.")
    grace_seconds: int = described("How late a run may start.")
    max_duration_seconds: int = described("A run that takes longer is timed out.")
    requires_report: bool = described("Whether each run must submit a report of its own.")
    requires_attachment: bool = described("Whether each run's report must have an attachment.")
    required_sections: list[str] = described("Headings that must have something under them.")

    @resolves(later("Agent", "agents"))
    @staticmethod
    def agent(root: models.Routine) -> Agent:
        """Whose routine it is."""
        return root.agent

    @resolves(list[MetricBound])
    @staticmethod
    def metric_bounds(root: models.Routine) -> list[SimpleNamespace]:
        """Figures that each run must give."""
        return [SimpleNamespace(**bound) for bound in root.metric_bounds]

    @resolves(datetime | None)
    @staticmethod
    async def next_due_at(root: models.Routine, info: Info) -> datetime | None:
        """In the past while a late run's grace lasts. Null while the agent is paused or retired."""
        due = await info.context.load(find_due_times, root.agent_id, by="agent_id")
        return due.times[0] if due else None

    @resolves(list[datetime])
    @staticmethod
    async def next_times(root: models.Routine, info: Info) -> list[datetime]:
        """`nextDueAt` and the four due times after it."""
        due = await info.context.load(find_due_times, root.agent_id, by="agent_id")
        return due.times if due else []


@object_type
class AgentLimits:
    """Going past a limit raises a high issue."""

    daily_budget_usd: float | None = described("Null where it has no budget.")
    pause_when_exceeded: bool = described("Whether passing its budget or its routine's rate pauses it.")


@strawberry.type
class OnAgent:
    @resolves(Routine | None)
    @staticmethod
    async def routine(root: Agent, info: Info) -> models.Routine | None:
        """Null where no runs are expected of it, and for another agent."""
        return await info.context.load(find_routines, root.id, by="agent_id")

    @resolves(AgentLimits)
    @staticmethod
    async def limits(root: Agent, info: Info) -> models.Limits:
        """What it is allowed. Not for another agent."""
        if (await info.context.actor()).agent_id not in (None, root.id):
            raise Forbidden("an agent sees only its own limits")
        limits = await info.context.load(find_limits, root.id, by="agent_id")
        return limits or models.Limits(pause_when_exceeded=False)

    @resolves(later("Run", "runs", many=True))
    @staticmethod
    async def recent_runs(root: Agent, info: Info) -> Sequence[Run]:
        """Its 30 latest runs, newest first."""
        return await info.context.load_all(recent_runs, "agent_id", root.id)

    @resolves(later("RunStats", "health", optional=True))
    @staticmethod
    async def run_stats(root: Agent, info: Info) -> RunStats | None:
        """How its runs went. Null for anyone but a person."""
        record = await info.context.load(records_of_agents, root.id, by="key")
        return record.stats if record else None


@object_type
class SchedulePreview:
    """What a schedule would expect."""

    times: list[datetime] = described("Its next five due times. Empty where it is refused.")
    user_errors: list[UserError] = described("Why it is refused.")


@object_type
class RoutinePayload(Payload):
    routine = result(Routine, "The routine.")


@object_type
class AgentExpectationsPayload(Payload):
    @resolves(later("Agent", "agents", optional=True))
    @staticmethod
    def agent(root: Outcome) -> Agent | None:
        """The agent."""
        agent: Agent | None = root.value
        return agent


@strawberry.type
class Query:
    @resolves(SchedulePreview)
    @staticmethod
    async def schedule_preview(info: Info, schedule: str, timezone: str | None = None) -> SchedulePreview:
        """Reads cron or words, in UTC by default, and saves nothing. For people only."""
        await info.context.actor()
        try:
            input = setting.ScheduleInput.parse({"schedule": schedule, "timezone": timezone})
            return SchedulePreview(times=await info.context.read(setting.preview, input), user_errors=[])
        except Invalid as refusal:
            return SchedulePreview(times=[], user_errors=[user_error(cause) for cause in refusal.causes])


@strawberry.type
class Mutation:
    routine_set = mutation(setting.set_routine, RoutinePayload)
    routine_clear = mutation(setting.clear_routine, AgentExpectationsPayload)
    agent_limits_set = mutation(setting.set_limits, AgentExpectationsPayload)
