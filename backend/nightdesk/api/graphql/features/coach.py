from collections.abc import AsyncGenerator, Sequence
from contextlib import aclosing
from types import SimpleNamespace
from typing import Annotated, Any

import strawberry

from nightdesk.api.graphql.connections import After, First, Slice, connection_of
from nightdesk.api.graphql.context import Info
from nightdesk.api.graphql.features.common import InWorkspace
from nightdesk.api.graphql.features.edits import Edit
from nightdesk.api.graphql.features.issues import Issue
from nightdesk.api.graphql.features.items import HealthItem
from nightdesk.api.graphql.fields import described, expose, object_type, resolves, streams
from nightdesk.api.graphql.inputs import input_type, values_of
from nightdesk.api.graphql.mutations import DeletePayload, Payload, mutation, result
from nightdesk.domain.access.models import Workspace
from nightdesk.domain.inputs import ById
from nightdesk.domain.issues.models import Issue as IssueRow
from nightdesk.domain.items.models import Item
from nightdesk.domain.studio import models
from nightdesk.domain.studio.briefing import FixPromptInput, fix_prompt
from nightdesk.domain.studio.coach import conversations
from nightdesk.domain.studio.exhibits import ExhibitKind
from nightdesk.domain.studio.models import CoachTurnStatus
from nightdesk.domain.studio.reading import edits_of_turns

expose(CoachTurnStatus, ExhibitKind)


@object_type
class Exhibit:
    """A record that the coach read for an answer."""

    kind: ExhibitKind = described("What it is.")
    record_id: strawberry.ID = described("Its id.")
    label: str = described("What it was called at the time.")


@object_type
class CoachTurn(InWorkspace):
    """A question to the coach, and its answer as far as it has come."""

    question: str = described("What was asked.")
    answer: str = described("In Markdown.")
    status: CoachTurnStatus = described("Whether it is being written, or how it ended.")
    error: str | None = described("Why it failed, or which bound it reached.")
    model_name: str = described("The model that answers.")
    steps: int = described("How many times the model was called.")
    priced_steps: int = described("Those calls whose cost is known.")

    @resolves(float | None)
    @staticmethod
    def cost_usd(root: models.Turn) -> float | None:
        """Of `pricedSteps`. Null where there are none."""
        return round(root.known_cost_usd, 9) if root.priced_steps else None

    @resolves(list[Exhibit])
    @staticmethod
    def sources(root: models.Turn) -> list[SimpleNamespace]:
        """What it read, in that order."""
        return [SimpleNamespace(**source, record_id=source["id"]) for source in root.sources]

    @resolves(list[Edit])
    @staticmethod
    async def edits(root: models.Turn, info: Info) -> Sequence[models.Edit]:
        """What it proposed."""
        return await info.context.load_all(edits_of_turns, "turn_id", root.id)


@object_type
class CoachConversation(InWorkspace):
    """One person's talk with the coach. Nobody else sees it."""

    title: str | None = described("Its issue's summary, else the start of its first question.")

    @resolves(HealthItem | None)
    @staticmethod
    async def item(root: models.Conversation, info: Info) -> Item | None:
        """The definition that it is about."""
        return await info.context.find(Item, root.item_id)

    @resolves(Issue | None)
    @staticmethod
    async def issue(root: models.Conversation, info: Info) -> IssueRow | None:
        """The issue that is pinned to it."""
        return await info.context.find(IssueRow, root.issue_id)

    @resolves(list[CoachTurn])
    @staticmethod
    async def turns(root: models.Conversation, info: Info) -> Sequence[models.Turn]:
        """Oldest first, and at most 30."""
        return await info.context.load_all(conversations.turns_of, "conversation_id", root.id)


@object_type
class CoachConversationPayload(Payload):
    conversation = result(CoachConversation, "The conversation.")


@object_type
class CoachTurnPayload(Payload):
    turn = result(CoachTurn, "The question, whose answer is on its way.")


@strawberry.type
class OnWorkspace:
    @resolves(connection_of(CoachConversation))
    @staticmethod
    async def coach_conversations(
        root: Workspace,
        info: Info,
        first: First = None,
        after: After = None,
        item_id: strawberry.ID | None = None,
    ) -> Slice:
        """Yours in which something was asked, newest first. For people only."""
        about = item_id and ById.parse({"id": item_id}).id
        return Slice(
            conversations.list_conversations(await info.context.actor(), root.id, about), first, after
        )


@strawberry.type
class Query:
    @resolves(CoachConversation | None)
    @staticmethod
    async def coach_conversation(info: Info, id: strawberry.ID) -> models.Conversation | None:
        """Null where it does not exist or is not yours."""
        await info.context.actor()
        return await info.context.load(conversations.find_conversations, id)

    @resolves(str)
    @staticmethod
    async def fix_prompt(
        info: Info, input: Annotated[Any, strawberry.argument(graphql_type=input_type(FixPromptInput))]
    ) -> str:
        """A request with its evidence, for your own coding agent. It calls no model. For people only."""
        return await info.context.read(fix_prompt, FixPromptInput.parse(values_of(input)))


@strawberry.type
class Mutation:
    coach_start = mutation(conversations.start_conversation, CoachConversationPayload)
    coach_ask = mutation(conversations.ask_coach, CoachTurnPayload)
    coach_stop = mutation(conversations.stop_coach, CoachConversationPayload)
    coach_conversation_delete = mutation(conversations.delete_conversation, DeletePayload)


@strawberry.type
class Subscription:
    @streams(CoachTurn)
    @staticmethod
    async def coach_turn(info: Info, id: strawberry.ID) -> AsyncGenerator[Any]:
        """An answer as it stands, then again each time that it grows or ends."""
        context = info.context
        async with aclosing(conversations.follow_turn(context.desk, context.credentials, id)) as stream:
            async for actor, turn in stream:
                context.act_as(actor)
                yield turn
