"""Where a workspace's alerts go. A URL holds credentials, so it is stored encrypted and never shown."""

from collections.abc import Collection, Sequence
from typing import Annotated, NamedTuple

from pydantic import Field
from sqlalchemy import func, select, true

from nightdesk.domain.access.models import Workspace
from nightdesk.domain.access.rights import Actor, Right, fetch
from nightdesk.domain.alerts.models import AlertTrigger, Delivery, Destination, DestinationKind
from nightdesk.domain.alerts.routing import Alert, queue
from nightdesk.domain.desk import Subject, Uow
from nightdesk.domain.inputs import ById, Id, Input, Name, Text
from nightdesk.domain.refusals import Invalid, LimitReached, NotFound
from nightdesk.infra import courier
from nightdesk.infra.ids import new_id

MAX_DESTINATIONS = 20
SHOWN_DELIVERIES = 20

Url = Annotated[str, Text(4000, redacted=False)]
Triggers = Annotated[list[AlertTrigger], Field(max_length=20)]


class SavedDestination(NamedTuple):
    destination: Destination
    signing_secret: str | None = None


class AlertDestinationCreateInput(Input):
    workspace_id: Id
    url: Url
    """An Apprise URL such as `ntfys://ntfy.example.com/topic`, or a webhook's `https://` address."""
    kind: DestinationKind = DestinationKind.APPRISE
    """APPRISE by default."""
    name: Name | None = None
    """By default, the service's name."""
    triggers: Triggers = list(AlertTrigger)
    """All by default."""


class AlertDestinationTestInput(Input):
    destination_id: Id


class AlertDestinationUpdateInput(AlertDestinationTestInput):
    url: Url | None = None
    name: Name | None = None
    triggers: Triggers | None = None
    """With none, it gets no alerts."""


async def create_destination(
    uow: Uow, actor: Actor, input: AlertDestinationCreateInput, site_url: str
) -> SavedDestination:
    """Routes a workspace's alerts to a service or a signed webhook."""
    if not actor.may(Right.READ, input.workspace_id):
        raise NotFound("workspace not found")
    actor.require(Right.ADMINISTER, input.workspace_id)
    secret = courier.new_signing_secret() if input.kind is DestinationKind.WEBHOOK else None
    destination = Destination(
        id=new_id("dst"),
        created_at=uow.now,
        workspace_id=input.workspace_id,
        kind=input.kind,
        sealed_signing_secret=uow.desk.vault.encrypt(secret) if secret else None,
        triggers=sorted(set(input.triggers)),
        site_url=site_url,
    )
    # Before the lock: reading a URL can take a second.
    await _set_url(uow, destination, input.url)
    destination.name = input.name or destination.service
    workspace = await fetch(uow, actor, Workspace, input.workspace_id, lock=True)
    others = select(func.count()).where(Destination.workspace_id == workspace.id)
    if (await uow.db.scalar(others) or 0) >= MAX_DESTINATIONS:
        raise LimitReached(f"this workspace already has {MAX_DESTINATIONS} destinations")
    uow.db.add(destination)
    uow.changed(Subject.ALERTS, workspace.id)
    return SavedDestination(destination, secret)


async def update_destination(
    uow: Uow, actor: Actor, input: AlertDestinationUpdateInput, site_url: str
) -> SavedDestination:
    """Changes a destination. What is left out stays as it is."""
    destination = await _own(uow, actor, input.destination_id)
    if input.url is not None:
        await _set_url(uow, destination, input.url)
    if input.triggers is not None:
        destination.triggers = sorted(set(input.triggers))
    destination.name, destination.site_url = input.name or destination.name, site_url
    return SavedDestination(destination)


async def send_test(
    uow: Uow, actor: Actor, input: AlertDestinationTestInput, site_url: str
) -> SavedDestination:
    """Has a worker send a test alert, once. How it went shows among the destination's deliveries."""
    destination = await _own(uow, actor, input.destination_id)
    destination.site_url = site_url
    test = Alert(
        destination.workspace_id,
        [],
        about_id=None,
        likeness="test",
        title="A test from Nightdesk",
        body="This workspace's alerts will arrive here.",
        page="issues",
    )
    queue(uow, actor.organisation_id, destination, test, uow.now)
    return SavedDestination(destination)


async def delete_destination(uow: Uow, actor: Actor, input: ById) -> str:
    """Removes a destination, with the alerts that have not yet reached it."""
    await uow.db.delete(await _own(uow, actor, input.id))
    return input.id


async def list_destinations(uow: Uow, actor: Actor, workspace_id: str) -> Sequence[Destination]:
    if not actor.may(Right.ADMINISTER, workspace_id):
        return []
    destinations = select(Destination).filter_by(workspace_id=workspace_id).order_by(Destination.id)
    return (await uow.db.scalars(destinations)).all()


async def latest_deliveries(uow: Uow, actor: Actor, destination_ids: Collection[str]) -> Sequence[Delivery]:
    newest_first = Delivery.created_at.desc(), Delivery.id.desc()
    newest = select(Delivery.id).where(Delivery.destination_id == Destination.id).order_by(*newest_first)
    latest = newest.limit(SHOWN_DELIVERIES).lateral()
    ids = (
        select(latest.c.id).join_from(Destination, latest, true()).where(Destination.id.in_(destination_ids))
    )
    return (await uow.db.scalars(select(Delivery).where(Delivery.id.in_(ids)).order_by(*newest_first))).all()


async def _own(uow: Uow, actor: Actor, id: str) -> Destination:
    destination = await fetch(uow, actor, Destination, id, Right.ADMINISTER)
    uow.changed(Subject.ALERTS, destination.workspace_id)
    return destination


async def _set_url(uow: Uow, destination: Destination, url: str) -> None:
    url = url.strip()
    try:
        is_webhook = destination.kind is DestinationKind.WEBHOOK
        destination.service = courier.webhook_host(url) if is_webhook else await courier.service_of(url)
    except courier.Undeliverable as problem:
        raise Invalid(str(problem), field="url") from None
    destination.sealed_url = uow.desk.vault.encrypt(url)
