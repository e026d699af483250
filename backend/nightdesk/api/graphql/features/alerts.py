from collections.abc import Awaitable, Callable, Sequence
from datetime import datetime
from typing import Any, get_type_hints

import strawberry

from nightdesk.api.graphql.context import Info
from nightdesk.api.graphql.features.common import Entity
from nightdesk.api.graphql.fields import described, doc_of, expose, object_type, resolves
from nightdesk.api.graphql.inputs import input_type
from nightdesk.api.graphql.mutations import DeletePayload, Outcome, Payload, attempt, mutation, result
from nightdesk.domain.access.models import Workspace
from nightdesk.domain.alerts import destinations, models
from nightdesk.domain.alerts.models import AlertTrigger, DeliveryStatus, DestinationKind

expose(AlertTrigger, DeliveryStatus, DestinationKind)


@object_type
class AlertDelivery(Entity):
    """One alert on its way to one destination."""

    trigger: AlertTrigger | None = described("Null for a test.")
    title: str = described("The alert's first line.")
    status: DeliveryStatus = described("How it stands.")
    due_at: datetime = described("When it is first tried.")
    attempts: int = described("How often it has been tried.")
    error: str | None = described("Why the last attempt failed.")
    delivered_at: datetime | None = described("When the receiver accepted it.")


@object_type
class AlertDestination(Entity):
    """Where a workspace's alerts go. Its URL is never shown."""

    name: str = described("What its admins call it.")
    kind: DestinationKind = described("How it is reached.")
    service: str = described("The service's name, or a webhook's host.")

    @resolves(list[AlertTrigger])
    @staticmethod
    def triggers(root: models.Destination) -> list[AlertTrigger]:
        """What it is alerted to."""
        return [trigger for trigger in AlertTrigger if trigger in root.triggers]

    @resolves(list[AlertDelivery])
    @staticmethod
    async def deliveries(root: models.Destination, info: Info) -> Sequence[models.Delivery]:
        """Its 20 latest, newest first."""
        return await info.context.load_all(destinations.latest_deliveries, "destination_id", root.id)


@object_type
class AlertDestinationPayload(Payload):
    destination = result(AlertDestination, "The destination.", "destination")
    signing_secret = result(str, "For a new webhook. Shown this once.", "signing_secret")


@strawberry.type
class OnWorkspace:
    @resolves(list[AlertDestination])
    @staticmethod
    async def alert_destinations(root: Workspace, info: Info) -> Sequence[models.Destination]:
        """Oldest first. Empty for anyone but its admins."""
        return await info.context.read(destinations.list_destinations, root.id)


def _with_site_url(operation: Callable[..., Awaitable[Any]]) -> Any:
    """A mutation whose operation is also told where its caller reaches this server, for alerts' links."""
    model = get_type_hints(operation)["input"]

    async def by_input(info: Info, input: Any) -> Outcome:
        actor, site_url = await info.context.actor(), info.context.site.url(info.context.request, "")
        return await attempt(info, model, input, lambda uow, parsed: operation(uow, actor, parsed, site_url))

    by_input.__annotations__["input"] = input_type(model)
    return strawberry.mutation(by_input, graphql_type=AlertDestinationPayload, description=doc_of(operation))


@strawberry.type
class Mutation:
    alert_destination_create = _with_site_url(destinations.create_destination)
    alert_destination_update = _with_site_url(destinations.update_destination)
    alert_destination_test = _with_site_url(destinations.send_test)
    alert_destination_delete = mutation(destinations.delete_destination, DeletePayload)
