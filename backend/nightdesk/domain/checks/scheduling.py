"""Scheduled checks. The next one is a time in a column, so a missed night runs late, and once."""

from functools import partial

from sqlalchemy import select

from nightdesk.domain.access.models import Workspace
from nightdesk.domain.checks.lifecycle import add_check, end_check, hand_over, is_checking
from nightdesk.domain.checks.models import Check, HealthCheckEnding, JudgeSettings
from nightdesk.domain.checks.planning import HealthCheckStartInput, plan_check
from nightdesk.domain.checks.settings import set_next_check, settings_of
from nightdesk.domain.desk import Uow
from nightdesk.infra.tasks import try_each


async def start_due_checks(uow: Uow) -> None:
    async with uow.desk.read() as reading:
        due = select(JudgeSettings.workspace_id).where(JudgeSettings.next_check_at <= uow.now)
        workspace_ids = (await reading.db.scalars(due)).all()
    # One at a time, so that no workspace stays locked while another is planned.
    await try_each(uow.desk.transact(partial(_start, workspace_id=id)) for id in workspace_ids)


async def _start(uow: Uow, workspace_id: str) -> None:
    workspace = await uow.db.get(Workspace, workspace_id, with_for_update={"key_share": True})
    settings = await settings_of(uow, workspace_id)
    is_due = settings.next_check_at and settings.next_check_at <= uow.now
    if not workspace or not is_due or await is_checking(uow, workspace_id):
        return
    set_next_check(uow, workspace, settings)
    plan = await plan_check(uow, workspace, HealthCheckStartInput(workspace_id=workspace_id))
    cap = settings.max_cost_usd
    fell_back = settings.model_id is None and await _last_model_is_gone(uow, workspace_id)
    check = add_check(uow, workspace, plan, scheduled_within=cap)
    if plan.model is None:
        end_check(uow, check, HealthCheckEnding.NO_MODEL, "It did not run: there is no model.")
    elif fell_back:
        message = f"It did not run: its model was removed. A check by hand goes on with {plan.model.name}."
        end_check(uow, check, HealthCheckEnding.NO_MODEL, message)
        settings.checked_by_hand, settings.next_check_at = False, None
    elif plan.cost_usd is None:
        message = f"It did not run: the price of {plan.model.name} is unknown. Set one under Model keys."
        end_check(uow, check, HealthCheckEnding.PRICE_UNKNOWN, message)
    elif plan.cost_usd > cap:
        message = (
            f"It did not run: its estimate of {dollars(plan.cost_usd)} is over the cap of {dollars(cap)}."
        )
        end_check(uow, check, HealthCheckEnding.OVER_CAP, message)
    else:
        await hand_over(uow, workspace, check, plan)


async def _last_model_is_gone(uow: Uow, workspace_id: str) -> bool:
    """The model that takes its place may be another provider's, to which nobody chose to send these files."""
    judged = select(Check).where(Check.workspace_id == workspace_id, Check.model_name.is_not(None))
    last = await uow.db.scalar(judged.order_by(Check.created_at.desc()).limit(1))
    return last is not None and last.model_id is None


def dollars(amount: float) -> str:
    return f"${amount:,.4f}" if 0 < amount < 0.1 else f"${amount:,.2f}"
