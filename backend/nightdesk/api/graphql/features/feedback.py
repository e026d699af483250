from datetime import datetime

import strawberry

from nightdesk.api.graphql.context import Info
from nightdesk.api.graphql.features.agents import Agent, AgentPayload
from nightdesk.api.graphql.fields import described, expose, object_type, resolves
from nightdesk.api.graphql.mutations import Payload, mutation, result
from nightdesk.domain.agents.models import Agent as AgentRow
from nightdesk.domain.feedback import models
from nightdesk.domain.feedback.checking_in import acknowledge, check_in, find_receipts
from nightdesk.domain.feedback.items import FeedbackKind

expose(FeedbackKind)


@object_type
class Receipt:
    """That an agent was given a grade, a resolution or a message, in a run that has not crashed."""

    read_at: datetime = described("When it checked in.")
    run_id: strawberry.ID | None = described("Null where it checked in outside a run.")

    @resolves(Agent)
    @staticmethod
    async def agent(root: models.Receipt, info: Info) -> AgentRow | None:
        """Who was given it."""
        return await info.context.find(AgentRow, root.agent_id)


async def receipt_of(info: Info, about_id: str, written_at: datetime | None) -> models.Receipt | None:
    """None where the agent was given only an earlier grade or note."""
    receipt = await info.context.load(find_receipts, about_id if written_at else None, by="about_id")
    return receipt if receipt and receipt.written_at == written_at else None


@object_type
class Feedback:
    """Something that was written for an agent."""

    kind: FeedbackKind = described("What kind of feedback it is.")
    about_id: strawberry.ID = described("The report, the issue or the message.")
    written_at: datetime = described("When it was written.")
    author_name: str | None = described("Who wrote it.")
    from_agent: bool = described("Whether another agent wrote it, and not a person.")
    title: str | None = described("The report's title, or the issue's summary.")
    grade: int | None = described("From 1 to 5, for a grade.")
    text: str | None = described("The note, or the message.")


@object_type
class CheckIn:
    """What an agent had not yet seen."""

    agent: Agent = described("Who checked in.")
    paused: bool = described("Whether it should do no work.")
    feedback: list[Feedback] = described("At most 50, oldest first.")
    has_more: bool = described("Whether more waits for the next check-in.")
    text: str = described("All of this as Markdown for a prompt. Empty where there is nothing to say.")


@object_type
class CheckInPayload(Payload):
    check_in = result(CheckIn, "What the agent had not yet seen.")


@strawberry.type
class Mutation:
    check_in = mutation(check_in, CheckInPayload)
    feedback_acknowledge = mutation(acknowledge, AgentPayload)
