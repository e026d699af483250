"""A worker's part: one attempt at one delivery."""

from datetime import timedelta

from sqlalchemy import delete, select

from nightdesk.domain.access.links import page_path
from nightdesk.domain.access.models import Workspace
from nightdesk.domain.alerts.models import Delivery, DeliveryStatus, Destination
from nightdesk.domain.alerts.routing import DELIVER_ALERT
from nightdesk.domain.desk import Subject, Uow
from nightdesk.infra import clock, courier
from nightdesk.infra.encryption import SecretKeyError, Vault

RETRY_SECONDS = (5, 30, 120, 600, 1800, 3600, 4 * 3600)
_KEPT = timedelta(days=30)


async def attempt_delivery(uow: Uow, delivery_id: str) -> Delivery | None:
    """None where it has since been withdrawn."""
    # On a connection of its own, so that no transaction stays open while the receiver takes its time.
    async with uow.desk.read() as reading:
        whole = select(Delivery, Destination, Workspace).join_from(Delivery, Destination).join(Workspace)
        found = (await reading.db.execute(whole.where(Delivery.id == delivery_id))).first()
    if found is None:
        return None
    _, destination, workspace = found
    error = None
    try:
        await _send(uow.desk.vault, *found)
    except (courier.Undeliverable, SecretKeyError) as problem:
        error = str(problem)

    delivery = await uow.db.get(Delivery, delivery_id, with_for_update=True)
    if delivery is None:
        return None
    delivery.error, delivery.attempts = error, delivery.attempts + 1
    if error is None:
        delivery.status, delivery.delivered_at = DeliveryStatus.DELIVERED, clock.now()
    elif delivery.trigger is None or delivery.attempts > len(RETRY_SECONDS):
        # Whoever sent a test is waiting for its answer.
        delivery.status = DeliveryStatus.FAILED
    else:
        delivery.status = DeliveryStatus.PENDING
        retry = uow.enqueue(DELIVER_ALERT, workspace.organisation_id, delivery_id=delivery.id)
        retry.due_at = clock.now() + timedelta(seconds=RETRY_SECONDS[delivery.attempts - 1])
    uow.changed(Subject.ALERTS, destination.workspace_id)
    return delivery


async def remove_old_deliveries(uow: Uow) -> None:
    await uow.db.execute(delete(Delivery).where(Delivery.created_at < uow.now - _KEPT))


async def _send(vault: Vault, delivery: Delivery, destination: Destination, workspace: Workspace) -> None:
    url, link = (
        vault.decrypt(destination.sealed_url),
        destination.site_url + page_path(workspace.organisation_id, workspace.slug, delivery.page),
    )
    if destination.sealed_signing_secret is None:
        title = f"[{workspace.name}] {delivery.title}"
        await courier.notify(url, title=title, body=delivery.body, link=link)
        return
    event = {
        "type": delivery.trigger or "test",
        "timestamp": delivery.created_at.isoformat(),
        "data": {
            "id": delivery.about_id,
            "workspace": workspace.slug,
            "title": delivery.title,
            "body": delivery.body,
            "url": link,
        },
    }
    await courier.post_signed(url, vault.decrypt(destination.sealed_signing_secret), delivery.id, event)
