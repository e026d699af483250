"""A workspace's judge: its model, its schedule and its cap."""

from datetime import timedelta
from itertools import pairwise
from typing import Annotated

from nightdesk.domain.access.models import Workspace
from nightdesk.domain.access.rights import Actor, Right, fetch
from nightdesk.domain.checks.models import JudgeSettings
from nightdesk.domain.desk import Subject, Uow
from nightdesk.domain.inputs import Dollars, Id, Input, Text
from nightdesk.domain.model_keys.choosing import default_model, fetch_model
from nightdesk.domain.model_keys.models import Model
from nightdesk.domain.refusals import Invalid
from nightdesk.infra.schedules import MAX_CHARACTERS, ScheduleError, parse_schedule, parse_timezone

NIGHTLY = "nightly at 02:00"
MAX_COST_USD = 1.0
_SHORTEST_INTERVAL = timedelta(minutes=1)


class JudgeSettingsUpdateInput(Input):
    workspace_id: Id
    model_id: Id | None = None
    """Empty for the organisation's default."""
    schedule: Annotated[str, Text(MAX_CHARACTERS, redacted=False)] | None = None
    """Words such as `weekdays at 07:30`, cron, or `off`."""
    timezone: Annotated[str, Text(64, redacted=False)] | None = None
    """The zone of the schedule, such as `Europe/Paris`."""
    max_cost_usd: Dollars | None = None
    """The most that one scheduled check may cost."""


async def settings_of(uow: Uow, workspace_id: str) -> JudgeSettings:
    """The defaults have no row until they are added to the unit of work, under the workspace's lock."""
    return await uow.db.get(JudgeSettings, workspace_id, populate_existing=True) or JudgeSettings(
        workspace_id=workspace_id,
        schedule=NIGHTLY,
        timezone="UTC",
        max_cost_usd=MAX_COST_USD,
        checked_by_hand=False,
    )


async def read_settings(uow: Uow, actor: Actor, workspace_id: str) -> JudgeSettings:
    actor.require(Right.REVIEW, workspace_id)
    return await settings_of(uow, workspace_id)


async def judge_model(uow: Uow, organisation_id: str, settings: JudgeSettings) -> Model | None:
    chosen = await uow.db.get(Model, settings.model_id) if settings.model_id else None
    return chosen or await default_model(uow, organisation_id)


async def update_settings(uow: Uow, actor: Actor, input: JudgeSettingsUpdateInput) -> JudgeSettings:
    """Changes a workspace's judge, schedule or cap, at once. What is left out stays as it is."""
    workspace = await fetch(uow, actor, Workspace, input.workspace_id, Right.ADMINISTER, lock=True)
    settings = await settings_of(uow, workspace.id)
    timing = settings.schedule, settings.timezone
    if input.model_id is not None:
        settings.model_id = (await fetch_model(uow, actor, input.model_id)).id if input.model_id else None
    if input.max_cost_usd is not None:
        settings.max_cost_usd = input.max_cost_usd
    try:
        if input.timezone is not None:
            settings.timezone = parse_timezone(input.timezone).key
        if input.schedule is not None:
            settings.schedule = _checked(uow, " ".join(input.schedule.split()), settings.timezone)
    except ScheduleError as error:
        raise Invalid(f"{error.field} {error}", field=error.field) from None
    if (settings.schedule, settings.timezone) != timing:
        set_next_check(uow, workspace, settings)
    uow.db.add(settings)
    uow.changed(Subject.CHECKS, workspace.id)
    return settings


def set_next_check(uow: Uow, workspace: Workspace, settings: JudgeSettings) -> None:
    """Nobody is charged unasked: not before a check was made by hand, and never for the demo."""
    settings.next_check_at = None
    if settings.schedule and settings.checked_by_hand and not workspace.is_demo:
        settings.next_check_at = parse_schedule(settings.schedule, settings.timezone).after(uow.now)


def _checked(uow: Uow, schedule: str, timezone: str) -> str | None:
    if schedule.lower() == "off":
        return None
    times = parse_schedule(schedule, timezone).preview(uow.now)
    if any(later - earlier < _SHORTEST_INTERVAL for earlier, later in pairwise(times)):
        raise ScheduleError("must leave at least a minute between checks")
    return schedule
