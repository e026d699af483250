"""A destination that has stopped taking alerts cannot say so itself, so the Inbox does."""

from nightdesk.domain.access.models import Workspace
from nightdesk.domain.alerts.delivering import attempt_delivery
from nightdesk.domain.alerts.models import DeliveryStatus, Destination
from nightdesk.domain.desk import Uow
from nightdesk.domain.issues.raising import raise_issue, resolve_raised


async def deliver_alert(uow: Uow, delivery_id: str) -> None:
    delivery = await attempt_delivery(uow, delivery_id)
    if delivery is None:
        return
    destination = await uow.db.get_one(Destination, delivery.destination_id)
    workspace = await uow.db.get_one(Workspace, destination.workspace_id)
    cause = f"failed_alert:{destination.id}"
    if delivery.status is DeliveryStatus.DELIVERED:
        await resolve_raised(uow, workspace, [cause])
    elif delivery.status is DeliveryStatus.FAILED and delivery.trigger:
        await raise_issue(
            uow,
            workspace,
            cause,
            summary=f"Alerts do not reach {destination.name}",
            detail=f"An alert was given up on after {delivery.attempts} attempts. "
            "An admin finds the reason under Settings, Alerts.",
        )
