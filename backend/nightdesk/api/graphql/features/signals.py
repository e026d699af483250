import strawberry

from nightdesk.api.graphql.features.agents import Agent
from nightdesk.api.graphql.features.common import InWorkspace
from nightdesk.api.graphql.fields import described, expose, object_type
from nightdesk.api.graphql.mutations import Payload, mutation, result
from nightdesk.definitions import Kind
from nightdesk.domain.health.signalling import record_signals
from nightdesk.domain.signals.models import SignalKind

expose(SignalKind)
strawberry.enum(Kind, name="ItemKind", description="The seven kinds of definition. A command is a skill.")


@object_type
class Signal(InWorkspace):
    """An event that counts for an item. `createdAt` is when it happened."""

    kind: SignalKind = described("What happened.")
    item_kind: Kind = described("The kind of item that it names.")
    item_name: str = described("The item that it names.")
    count: int = described("How many times it happened.")
    detail: str | None = described("What it was about.")
    agent: Agent = described("The agent that sent it.")
    run_id: strawberry.ID | None = described("The run that it came with.")


@object_type
class SignalsPayload(Payload):
    recorded = result(int, "How many signals were taken.")


@strawberry.type
class Mutation:
    signals_record = mutation(record_signals, SignalsPayload)
