"""Scheduled checks. The next one is a time in a column, so a missed night runs late, and once."""

from functools import partial

from sqlalchemy import select

from nightdesk.domain.access.models import Workspace
from nightdesk.domain.checks.lifecycle import add_check, end_check, hand_over, is_checking
from nightdesk.domain.checks.models import HealthCheckEnding, JudgeSettings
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
    check = add_check(uow, workspace, plan, scheduled_within=cap)
    if plan.model is None:
        end_check(uow, check, HealthCheckEnding.NO_MODEL, "It did not run: there is no model.")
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


def dollars(amount: float) -> str:
    return f"${amount:,.4f}" if 0 < amount < 0.1 else f"${amount:,.2f}"
