"""From something that happened to a delivery for each destination that wants it, in the same transaction."""

from collections.abc import Collection, Sequence
from dataclasses import KW_ONLY, dataclass
from datetime import datetime, timedelta

from sqlalchemy import delete, func, select

from nightdesk.domain.access.models import Workspace
from nightdesk.domain.alerts.models import AlertTrigger, Delivery, DeliveryStatus, Destination
from nightdesk.domain.desk import Subject, Uow
from nightdesk.infra.ids import new_id

DELIVER_ALERT = "deliver_alert"
COOLDOWN = timedelta(hours=1)
_LONGEST_BODY = 1000


@dataclass(frozen=True)
class Alert:
    workspace_id: str
    # A destination that wants several of these still gets one alert.
    triggers: Sequence[AlertTrigger]
    _: KW_ONLY
    about_id: str | None
    # Alerts that are alike share a cooldown.
    likeness: str
    title: str
    body: str
    # Its page within the workspace.
    page: str
    # During a cooldown: whether it waits for the end, or is dropped as a repeat.
    waits: bool = False


async def route(uow: Uow, alert: Alert) -> None:
    wanting = (
        select(Destination, Workspace.organisation_id)
        .join(Workspace)
        .where(Workspace.id == alert.workspace_id, ~Workspace.is_demo)
        .where(Destination.triggers.overlap(alert.triggers))
    )
    # The lock makes concurrent repeats see each other's delivery.
    locked = wanting.order_by(Destination.id).with_for_update(of=Destination, key_share=True)
    for destination, organisation_id in (await uow.db.execute(locked)).all():
        alike = select(func.max(Delivery.due_at)).filter_by(
            destination_id=destination.id, likeness=alert.likeness
        )
        last = await uow.db.scalar(alike)
        if last is None or last + COOLDOWN <= uow.now:
            queue(uow, organisation_id, destination, alert, uow.now)
        elif alert.waits and last <= uow.now:
            queue(uow, organisation_id, destination, alert, last + COOLDOWN)


def queue(uow: Uow, organisation_id: str, destination: Destination, alert: Alert, at: datetime) -> Delivery:
    delivery = Delivery(
        id=new_id("dlv"),
        created_at=uow.now,
        destination_id=destination.id,
        trigger=next((trigger for trigger in alert.triggers if trigger in destination.triggers), None),
        about_id=alert.about_id,
        likeness=alert.likeness,
        title=" ".join(alert.title.split()),
        body=alert.body if len(alert.body) <= _LONGEST_BODY else f"{alert.body[:_LONGEST_BODY]}…",
        page=alert.page,
        status=DeliveryStatus.HELD if at > uow.now else DeliveryStatus.PENDING,
        due_at=at,
    )
    uow.db.add(delivery)
    job = uow.enqueue(DELIVER_ALERT, organisation_id, delivery_id=delivery.id)
    if at > uow.now:
        job.due_at = at
    uow.changed(Subject.ALERTS, destination.workspace_id)
    return delivery


async def withdraw_held(uow: Uow, about_ids: Collection[str]) -> None:
    """For what was mended while its alert waited for a cooldown to end."""
    if about_ids:
        held = Delivery.about_id.in_(about_ids), Delivery.status == DeliveryStatus.HELD
        await uow.db.execute(delete(Delivery).where(*held))
