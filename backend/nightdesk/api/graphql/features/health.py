import asyncio
from collections.abc import AsyncGenerator
from contextlib import aclosing
from datetime import date as Date
from datetime import datetime
from functools import partial
from typing import Annotated, TypeVar

import strawberry

from nightdesk.api.graphql.connections import After, First, Slice, connection_of
from nightdesk.api.graphql.context import Info
from nightdesk.api.graphql.features.agents import Agent
from nightdesk.api.graphql.features.items import Folder, HealthItem
from nightdesk.api.graphql.features.runs import Run
from nightdesk.api.graphql.fields import described, expose, object_type, resolves, streams
from nightdesk.api.graphql.mutations import Payload, mutation, result
from nightdesk.definitions import Kind
from nightdesk.domain.access.live import states
from nightdesk.domain.access.models import Workspace
from nightdesk.domain.health import attention, facts, models, overview, run_stats, runners
from nightdesk.domain.health.attention import ConcernReason
from nightdesk.domain.health.eval_days import read_eval_days
from nightdesk.domain.health.evals import EvalStanding as Standing
from nightdesk.domain.health.evals import record_eval_result
from nightdesk.domain.health.facts import ItemUsage
from nightdesk.domain.health.inventory import ItemSort, read_changes
from nightdesk.domain.health.inventory import KindChanges as Changes
from nightdesk.domain.refusals import Invalid

expose(ConcernReason, ItemUsage, ItemSort)

T = TypeVar("T")
Limit = Annotated[int | None, strawberry.argument(description="The most to return. All by default.")]

# In a busy workspace the facts change with every run.
_PAUSE_SECONDS = 0.25


@object_type
class SortCount:
    """How many items of one kind are of one sort."""

    sort: ItemSort = described("The sort.")
    count: int = described("How many are.")


@object_type
class KindCount:
    """The items of one kind."""

    kind: Kind = described("The kind.")
    count: int = described("How many there are, broken ones included.")
    broken: int = described("How many have a problem.")
    fragile: int = described("How many load, but have a warning.")
    needing_attention: int = described("How many are broken, failing, stale, denied or unused.")
    unchecked: int = described("How many of the others could not be read, so that their health is unknown.")
    sorts: list[SortCount] = described("How they divide.")
    cases: int | None = described("For evals: the cases of those whose files list them.")


@object_type
class KindChanges:
    """How often the items of one kind changed."""

    kind: Kind = described("The kind.")
    days: list[int] = described("The versions that were synced on each of the last 30 days, oldest first.")


@object_type
class Problem:
    """A definition that its own tool would not load. Lesser findings are not listed here."""

    folder: Folder = described("The folder that it is in.")
    path: str = described("Relative to the scanned folder.")
    line: int = described("The line of the file, from 1.")
    message: str = described("Why it would not load.")
    item: HealthItem | None = described("Null for a file that is not itself an item, such as a manifest.")


@strawberry.type
class Outcomes:
    count: int = described("How many runs started, those still running included and skipped ones left out.")
    succeeded: int = described("How many succeeded.")
    failed: int = described("How many failed, timed out or were not verified, and each missed due time.")
    stopped: int = described("How many were stopped.")
    success_rate: float | None = described("From 0 to 1, of the runs that ended. Null where none did.")
    priced: int = described("How many have a known cost.")
    cost_usd: float | None = described("The cost of those. Null where none is known, never zero.")
    cost_per_run_usd: float | None = described("The mean cost of those.")


@object_type
class RunDay(Outcomes):
    """The runs that started on one day."""

    date: Date = described("The day, in UTC.")


@object_type
class RunStats(Outcomes):
    """The runs of today in UTC and of the 29 days before it."""

    days: list[RunDay] = described("All 30 days, oldest first.")
    most_failed_step: str | None = described("The step that most failed runs name.")
    failing: bool = described(
        "A fifth or more failed, over the 30 days or on the last day that one ended; or that day has a miss."
    )
    ever: bool = described("Whether there is any run at all, within the 30 days or before them.")

    @resolves(float | None)
    @staticmethod
    async def median_duration_ms(root: run_stats.RunStats, info: Info) -> float | None:
        """Of the latest 1,000 where there are more. Null where unknown, and for a whole workspace."""
        return (await info.context.gather(run_stats.median_durations, root.scope)).get(root.scope)


@object_type
class SignalCounts:
    """The signals of the last 30 days. Floats, because a sum can pass GraphQL's largest Int."""

    uses: float = described("Times that it was used.")
    denials: float = described("Tool calls that were denied.")
    blocks: float = described("Times that it blocked something.")
    redactions: float = described("Times that it redacted something.")
    revises: float = described("Times that it sent work back.")
    total: float = described("All of these.")
    days: list[float] = described("The total for each of the 30 days, oldest first.")


@object_type
class Reviews:
    """What people made of an agent's work."""

    grade_count: int = described("How many of its reports of the last 30 days are graded.")
    average_grade: float | None = described("Their mean, from 1 to 5.")
    open_issue_count: int = described("How many of its issues are open.")


async def _pass_rates(info: Info, *results: models.EvalResult) -> list[float | None]:
    return (await info.context.gather(read_eval_days, results)).pass_rates(results)


@object_type
class EvalResult:
    """How one run of an eval went."""

    id: strawberry.ID = described("Opaque, and the same on every door.")
    eval_name: str = described("The eval, as the result named it.")
    agent_name: str | None = described("The agent under test, where the result named one.")
    pass_rate: float = described("From 0 to 1.")
    cases: int | None = described("How many cases ran. Null where unknown.")
    ran_at: datetime = described("When it ran.")

    @resolves(list[float | None])
    @staticmethod
    async def days(root: models.EvalResult, info: Info) -> list[float | None]:
        """Its eval's pass rate for this agent at the end of each of the last 30 days, oldest first."""
        return await _pass_rates(info, root)


@object_type
class EvalStanding:
    """For an eval, its own results. For an agent or a skill, those of the evals that cover it."""

    covered: bool = described("False where no recognised eval names it.")
    evals: list[HealthItem] = described("The evals that name it.")
    results: list[EvalResult] = described("The last result of each, newest first.")
    pass_rate: float | None = described("Over those results, by their cases. Null where there are none.")
    ran_at: datetime | None = described("The time of the newest.")
    stale: bool = described("Whether the eval, or what it tests, has other content than when it ran.")

    @resolves(list[float | None])
    @staticmethod
    async def days(root: Standing, info: Info) -> list[float | None]:
        """The pass rate at the end of each of the last 30 days, oldest first. Null before any result."""
        return await _pass_rates(info, *root.results)


@object_type
class ItemFacts:
    """What the workspace's records say of one item. Null where its kind has no such fact."""

    item: HealthItem = described("The item.")
    agent: Agent | None = described("The reporter whose runs are its own: by name, or linked by hand.")
    runs: RunStats | None = described("For an agent, a workflow or a worker.")
    reviews: Reviews | None = described("Those of `agent`.")
    evals: EvalStanding | None = described("For an agent, a skill or an eval.")
    signals: SignalCounts = described("The signals that name it.")
    usage: ItemUsage = described("Whether it is used, as far as the records show.")
    unreferenced: bool = described("A skill that no definition names. It may still trigger by description.")
    referenced_by: list[HealthItem] = described("The items that name it.")

    @resolves(connection_of(Run) | None)
    @staticmethod
    async def run_history(
        root: facts.ItemFacts, info: Info, first: First = None, after: After = None
    ) -> Slice | None:
        """All its runs, newest first."""
        actor = await info.context.actor()
        return Slice(run_stats.runs_in(actor, root.runs.scope), first, after) if root.runs else None


@object_type
class Runner:
    """An agent, a workflow or a worker that ran in the last 30 days."""

    kind: Kind = described("Which of the three it is.")
    name: str = described("Its name.")
    agent: Agent | None = described("For an agent, the reporter.")
    item: HealthItem | None = described("Its definition, where one is synced.")
    runs: RunStats = described("How its runs went.")
    reviews: Reviews | None = described("For an agent.")
    mirrors_agent: bool = described("A workflow or a worker whose runs are exactly those of one agent.")


@object_type
class Concern:
    """Something that needs a look."""

    reason: ConcernReason = described("Why.")
    kind: Kind | None = described("Null for a file that is not itself an item.")
    name: str = described("The name of the item, the runner or the file.")
    item: HealthItem | None = described("Its definition, where one is synced.")
    agent: Agent | None = described("The reporter, where there is one.")
    count: float | None = described("How many problems, failed runs or denials.")
    detail: str | None = described("The first problem, or the step that fails most.")
    days: list[float] | None = described("Its failed runs, or its signals, for each of the 30 days.")


@object_type
class Coverage:
    """Agents with and without evals."""

    agents: int = described("How many agents have a definition.")
    covered: int = described("How many of those a recognised eval, or a result, names.")


@object_type
class UsageCounts:
    """Items by their usage."""

    used: int = described("How many are USED.")
    unused: int = described("How many are UNUSED.")
    no_data: int = described("How many have NO_DATA.")


def _at_most(limit: int | None, rows: list[T]) -> list[T]:
    if limit is not None and limit < 0:
        raise Invalid("limit must not be negative", field="limit")
    return rows[:limit]


@object_type
class HealthFacts:
    """What the workspace's own records say. No model call."""

    inventory: list[KindCount] = described("All seven kinds, in order.")
    problems: list[Problem] = described("By folder, path and line.")
    problem_count: int = described("How many problems there are.")
    attention_count: int = described("How long the whole of `attention` is.")
    coverage: Coverage = described("How many agents have evals.")
    skill_usage: UsageCounts = described("How many skills are used.")
    secrets: list[str] = described("The names of the secrets that its definitions refer to.")
    runs: RunStats = described("All its runs.")
    signals: SignalCounts = described("All its signals.")
    undefined_eval_results: list[EvalResult] = described("The last results of evals that are not synced.")

    @resolves(list[ItemFacts])
    @staticmethod
    def items(
        root: overview.HealthFacts, kinds: list[Kind] | None = None, usage: ItemUsage | None = None
    ) -> list[facts.ItemFacts]:
        """The facts of each item, by name."""
        return [
            each for each in root.items if each.item.kind in (kinds or Kind) and usage in (None, each.usage)
        ]

    @resolves(list[Runner])
    @staticmethod
    def runners(root: overview.HealthFacts, limit: Limit = None) -> list[runners.Runner]:
        """Whatever ran in the last 30 days, with or without a definition. The busiest first."""
        return _at_most(limit, root.runners)

    @resolves(list[Concern])
    @staticmethod
    def attention(root: overview.HealthFacts, limit: Limit = None) -> list[attention.Concern]:
        """What needs a look, most urgent first."""
        return _at_most(limit, root.attention)


@object_type
class EvalResultPayload(Payload):
    eval_result = result(EvalResult, "The result.", "result")
    eval_is_synced = result(bool, "Whether a synced eval has this name or description.", "eval_is_synced")


@strawberry.type
class OnWorkspace:
    @resolves(HealthFacts)
    @staticmethod
    async def health(root: Workspace, info: Info) -> overview.HealthFacts:
        """What its own records say of its definitions and runs. For people only."""
        return await info.context.read(overview.read_health, root.id)

    @resolves(list[KindChanges])
    @staticmethod
    async def item_changes(root: Workspace, info: Info) -> list[Changes]:
        """How often its definitions changed, for all seven kinds in order. For people only."""
        return await info.context.read(read_changes, root.id)

    @resolves(list[RunDay])
    @staticmethod
    async def run_days(root: Workspace, info: Info) -> list[run_stats.Day]:
        """The same as `health.runs.days`, and far less work where no more is wanted. For people only."""
        return await info.context.read(run_stats.read_days, root.id)


@strawberry.type
class Mutation:
    eval_result_record = mutation(record_eval_result, EvalResultPayload)


@strawberry.type
class Subscription:
    @streams(HealthFacts)
    @staticmethod
    async def health(info: Info, workspace_id: strawberry.ID) -> AsyncGenerator[overview.HealthFacts]:
        """A workspace's facts at once, then whenever a file, a run or a result changes. For people only."""
        context = info.context
        read = partial(overview.read_health, workspace_id=workspace_id)
        topics = overview.health_topics(workspace_id)
        stream = states(context.desk, context.credentials, topics, read, ("health", workspace_id))
        async with aclosing(stream):
            async for actor, health in stream:
                context.act_as(actor)
                yield health
                await asyncio.sleep(_PAUSE_SECONDS)
