import asyncio
from collections.abc import AsyncGenerator
from contextlib import aclosing
from datetime import datetime
from functools import partial

import strawberry

from nightdesk.api.graphql.context import Info
from nightdesk.api.graphql.features.common import Entity
from nightdesk.api.graphql.features.items import HealthItem
from nightdesk.api.graphql.features.model_keys import Model
from nightdesk.api.graphql.features.verdicts import JudgeError
from nightdesk.api.graphql.fields import described, expose, object_type, resolves, streams
from nightdesk.api.graphql.mutations import Payload, mutation, result
from nightdesk.definitions import Kind
from nightdesk.domain.access.live import states
from nightdesk.domain.access.models import Workspace
from nightdesk.domain.checks import lifecycle, models, planning, reading, settings
from nightdesk.domain.checks.models import HealthCheckEnding, HealthCheckStatus
from nightdesk.domain.desk import Subject
from nightdesk.domain.items.models import Item
from nightdesk.domain.model_keys.models import Model as ModelRow
from nightdesk.domain.verdicts import scores
from nightdesk.domain.verdicts.models import Grade

expose(HealthCheckStatus, HealthCheckEnding)


@object_type
class HealthCheck(Entity):
    """One pass of the judge over a workspace's items."""

    status: HealthCheckStatus = described("How it stands.")
    ending: HealthCheckEnding | None = described("Why it stopped or failed.")
    message: str | None = described("The same in words, where there is more to say.")
    scheduled: bool = described("Whether the schedule started it.")
    model_name: str | None = described("The model that it calls.")
    total: int = described("Items that this check has to judge.")
    judged: int = described("Items that got a verdict.")
    failed: int = described("Items that got an error instead.")
    cost_usd: float | None = described("So far. Null where the cost of a call is unknown.")
    estimate_usd: float | None = described("What it was expected to cost. Null where unknown.")
    max_cost_usd: float | None = described("Its cap. Only a scheduled check has one.")
    finished_at: datetime | None = described("When it ended.")

    @resolves(list[HealthItem])
    @staticmethod
    async def in_hand(root: models.Check, info: Info) -> list[Item]:
        """The items that are being judged now."""
        ids = await info.context.read(lambda uow, _: reading.items_in_hand(uow, root))
        return list(filter(None, await asyncio.gather(*(info.context.find(Item, id) for id in ids))))

    @resolves(list[JudgeError])
    @staticmethod
    async def errors(root: models.Check, info: Info) -> list[models.CheckItem]:
        """The first 100 items that got an error."""
        return await info.context.read(lambda uow, _: reading.errors_of(uow, root)) if root.failed else []


@object_type
class HealthCheckEstimate:
    """What a check would do. It takes no model call."""

    model: Model | None = described("The judge. Null where the organisation has no model.")
    item_count: int = described("How many items would be judged.")
    unchanged_count: int = described("How many would keep their verdicts.")
    broken_count: int = described("How many are broken or unreadable, and so are not sent.")
    cost_usd: float | None = described("From the prompts' size and a typical answer. Null where unknown.")


@object_type
class Score:
    """The average of some items' scores, weighted by use. A broken item scores 1."""

    kind: Kind | None = described("Null for the whole workspace.")
    score: float | None = described("From 1 to 5. Null until something is judged.")
    grade: Grade | None = described("The grade of `score`.")
    change: float | None = described("Since before the last check that judged anything.")
    item_count: int = described("How many items there are.")
    judged_count: int = described("How many of them have a score.")
    low_count: int = described("How many of those have a C or a D.")


@object_type
class JudgeSettings:
    """A workspace's judge, schedule and cap. No synced file can set them."""

    model_id: strawberry.ID | None = described(
        "The model that it chose. Null for the organisation's default."
    )
    schedule: str | None = described("In words or cron. Null where it is off.")
    timezone: str = described("The zone of the schedule.")
    max_cost_usd: float = described("The most that one scheduled check may cost.")
    checked_by_hand: bool = described("The schedule waits until someone has started a check.")
    next_check_at: datetime | None = described("Null while the schedule is off or waits.")

    @resolves(Model | None)
    @staticmethod
    async def model(root: models.JudgeSettings, info: Info) -> ModelRow | None:
        """The model that judges: the chosen one, else the default."""
        return await info.context.read(
            lambda uow, actor: settings.judge_model(uow, actor.organisation_id, root)
        )


@object_type
class HealthCheckPayload(Payload):
    check = result(HealthCheck, "The check.")


@object_type
class JudgeSettingsPayload(Payload):
    settings = result(JudgeSettings, "The settings.")


@strawberry.type
class OnWorkspace:
    @resolves(HealthCheck | None)
    @staticmethod
    async def latest_health_check(root: Workspace, info: Info) -> models.Check | None:
        """The check that is running, else the last. For people only."""
        return await info.context.read(reading.latest_check, root.id)

    @resolves(HealthCheckEstimate)
    @staticmethod
    async def health_check_estimate(
        root: Workspace,
        info: Info,
        kind: Kind | None = None,
        item_ids: list[strawberry.ID] | None = None,
        force: bool | None = None,
    ) -> planning.Plan:
        """What `healthCheckStart` would judge with the same arguments, and its cost. For people only."""
        values = {"workspace_id": root.id, "kind": kind, "item_ids": item_ids, "force": bool(force)}
        return await info.context.read(planning.estimate_check, planning.HealthCheckStartInput.parse(values))

    @resolves(list[Score])
    @staticmethod
    async def scores(root: Workspace, info: Info) -> list[scores.Score]:
        """Its own score, then each kind's. For people only."""
        return await info.context.read(reading.read_trending_scores, root.id)

    @resolves(list[HealthItem])
    @staticmethod
    async def lowest_graded(root: Workspace, info: Info, limit: int | None = None) -> list[Item]:
        """Its items that have a grade, the lowest score first. All of them by default. For people only."""
        return await info.context.read(scores.lowest_graded, root.id, limit)

    @resolves(JudgeSettings)
    @staticmethod
    async def judge_settings(root: Workspace, info: Info) -> models.JudgeSettings:
        """For people only."""
        return await info.context.read(settings.read_settings, root.id)


@strawberry.type
class Mutation:
    health_check_start = mutation(lifecycle.start_check, HealthCheckPayload)
    health_check_stop = mutation(lifecycle.stop_check, HealthCheckPayload)
    judge_settings_update = mutation(settings.update_settings, JudgeSettingsPayload)


@strawberry.type
class Subscription:
    @streams(HealthCheck | None)
    @staticmethod
    async def health_progress(info: Info, workspace_id: strawberry.ID) -> AsyncGenerator[models.Check | None]:
        """The latest check, or null, at once and then each time that it moves. For people only."""
        context = info.context
        read = partial(reading.read_progress, workspace_id=workspace_id)
        topics = [Subject.CHECKS.topic(workspace_id)]
        stream = states(context.desk, context.credentials, topics, read, ("check", workspace_id))
        async with aclosing(stream):
            async for actor, progress in stream:
                context.act_as(actor)
                yield progress.check if progress else None
