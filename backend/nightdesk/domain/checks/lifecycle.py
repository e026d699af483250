"""Starting and ending checks."""

from sqlalchemy import insert, select

from nightdesk.domain.access.models import Workspace
from nightdesk.domain.access.rights import Actor, Right, fetch
from nightdesk.domain.checks.models import Check, CheckItem, HealthCheckEnding, HealthCheckStatus
from nightdesk.domain.checks.planning import HealthCheckStartInput, Plan, plan_check
from nightdesk.domain.checks.settings import set_next_check, settings_of
from nightdesk.domain.desk import Subject, Uow
from nightdesk.domain.inputs import ById
from nightdesk.domain.model_keys.choosing import NoModel
from nightdesk.domain.model_keys.pacing import enqueue_long_job
from nightdesk.domain.refusals import Conflict
from nightdesk.infra.ids import new_id

RUN_CHECK = "run_check"

_FAILURES = HealthCheckEnding.MODEL_FAULT, HealthCheckEnding.NO_MODEL, HealthCheckEnding.INTERRUPTED


async def start_check(uow: Uow, actor: Actor, input: HealthCheckStartInput) -> Check:
    """Has a worker judge what changed, and returns at once. The first check also starts the schedule."""
    workspace = await fetch(uow, actor, Workspace, input.workspace_id, Right.OPERATE, lock=True)
    if await is_checking(uow, workspace.id):
        raise Conflict("a check is already running in this workspace")
    plan = await plan_check(uow, workspace, input)
    if plan.model is None:
        raise NoModel
    settings = await settings_of(uow, workspace.id)
    if not settings.checked_by_hand:
        settings.checked_by_hand = True
        set_next_check(uow, workspace, settings)
        uow.db.add(settings)
    check = add_check(uow, workspace, plan)
    await hand_over(uow, workspace, check, plan)
    return check


async def stop_check(uow: Uow, actor: Actor, input: ById) -> Check:
    """Stops a check that is running. Calls already made are paid for, so their verdicts still arrive."""
    check = await fetch(uow, actor, Check, input.id, Right.OPERATE, lock=True)
    end_check(uow, check, HealthCheckEnding.BY_HAND)
    return check


async def is_checking(uow: Uow, workspace_id: str) -> bool:
    running = select(Check.id).filter_by(workspace_id=workspace_id, status=HealthCheckStatus.RUNNING)
    return await uow.db.scalar(running) is not None


def add_check(uow: Uow, workspace: Workspace, plan: Plan, *, scheduled_within: float | None = None) -> Check:
    check = Check(
        id=new_id("chk"),
        created_at=uow.now,
        workspace_id=workspace.id,
        status=HealthCheckStatus.RUNNING,
        scheduled=scheduled_within is not None,
        model_id=plan.model and plan.model.id,
        model_name=plan.model and plan.model.name,
        total=plan.item_count,
        estimate_usd=plan.cost_usd,
        max_cost_usd=scheduled_within,
        cost_usd=0,
        scores_before={each.key: each.score for each in plan.scores if each.score is not None},
    )
    uow.db.add(check)
    uow.changed(Subject.CHECKS, workspace.id)
    return check


async def hand_over(uow: Uow, workspace: Workspace, check: Check, plan: Plan) -> None:
    if not plan.items:
        return end_check(uow, check)
    await uow.db.flush()
    await uow.db.execute(
        insert(CheckItem), [{"check_id": check.id, "item_id": item.id} for item in plan.items]
    )
    enqueue_long_job(uow, RUN_CHECK, workspace.organisation_id, check.id)


def end_check(
    uow: Uow, check: Check, ending: HealthCheckEnding | None = None, message: str | None = None
) -> None:
    """The first ending stands."""
    if check.status is not HealthCheckStatus.RUNNING:
        return
    early = HealthCheckStatus.FAILED if ending in _FAILURES else HealthCheckStatus.STOPPED
    check.status = early if ending else HealthCheckStatus.DONE
    check.ending, check.message, check.finished_at = ending, message, uow.now
    uow.changed(Subject.CHECKS, check.workspace_id)
