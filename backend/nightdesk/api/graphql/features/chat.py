from collections.abc import AsyncGenerator, Sequence
from contextlib import aclosing
from typing import Annotated, Any

import strawberry

from nightdesk.api.graphql.connections import After, First, Slice, connection_of
from nightdesk.api.graphql.context import Info
from nightdesk.api.graphql.features.accounts import User
from nightdesk.api.graphql.features.agents import Agent
from nightdesk.api.graphql.features.common import InWorkspace
from nightdesk.api.graphql.features.feedback import Receipt
from nightdesk.api.graphql.fields import described, later, object_type, resolves, streams
from nightdesk.api.graphql.mutations import Payload, mutation, result
from nightdesk.domain.access.models import User as UserRow
from nightdesk.domain.access.models import Workspace
from nightdesk.domain.agents.models import Agent as AgentRow
from nightdesk.domain.chat import models
from nightdesk.domain.chat.clearing import clear_chat
from nightdesk.domain.chat.following import posted_messages
from nightdesk.domain.chat.posting import post_as_agent, post_message
from nightdesk.domain.chat.reading import find_chats, list_messages, read_chat, tags_of_messages
from nightdesk.domain.feedback.checking_in import find_receipts
from nightdesk.domain.feedback.models import Receipt as ReceiptRow
from nightdesk.domain.people.accounts import find_users

AfterSeq = Annotated[int | None, strawberry.argument(description="Only later messages, and oldest first.")]


@strawberry.type
class Posted(InWorkspace):
    workspace_id: strawberry.ID = described("The id of its workspace.")
    seq: int = described("Its place in its workspace's chat, from 1, with no gaps.")
    author_name: str = described("Its author's name when it was posted.")
    content: str = described("In Markdown.")
    preview: str = described("Its first 300 characters.")
    run_id: strawberry.ID | None = described("The run in which an agent posted it.")

    @resolves(Agent | None)
    @staticmethod
    async def agent(root: models.Message, info: Info) -> AgentRow | None:
        """Its author, where an agent wrote it."""
        return await info.context.find(AgentRow, root.agent_id)

    @resolves(User | None)
    @staticmethod
    async def user(root: models.Message, info: Info) -> UserRow | None:
        """Its author, where an operator wrote it."""
        return await info.context.load(find_users, root.user_id)


@object_type
class Message(Posted):
    """One message in a workspace's chat."""

    @resolves(bool)
    @staticmethod
    async def tags_viewer(root: models.Message, info: Info) -> bool:
        """Whether it tagged you when it was posted."""
        user_id = (await info.context.actor()).user_id
        tags = await info.context.load_all(tags_of_messages, "message_id", root.id)
        return any(tag.tagged_id == user_id for tag in tags)

    @resolves(list[Receipt])
    @staticmethod
    async def receipts(root: models.Message, info: Info) -> Sequence[ReceiptRow]:
        """One for each agent that it tags and that has been given it."""
        return await info.context.load_all(find_receipts, "about_id", root.id)


@object_type
class Chat:
    """Where a workspace's chat stands."""

    last_seq: int = described("The number of its latest message, or 0.")
    read_seq: int = described("The number of the last message that you have read.")
    cleared_seq: int = described("Messages up to this number were cleared.")


@object_type
class MessagePayload(Payload):
    message = result(Message, "The message.")


@object_type
class ChatPayload(Payload):
    @resolves(later("Workspace", "workspaces", optional=True))
    @staticmethod
    def workspace(root: Any) -> Any:
        """The chat's workspace."""
        return root.value


@strawberry.type
class OnWorkspace:
    @resolves(Chat)
    @staticmethod
    async def chat(root: Workspace, info: Info) -> object:
        """For people only."""
        return await info.context.load(find_chats, root.id)

    @resolves(connection_of(Message))
    @staticmethod
    async def messages(
        root: Workspace, info: Info, first: First = None, after: After = None, after_seq: AfterSeq = None
    ) -> Slice:
        """Its chat, newest first. For people only: an agent gets the messages that tag it by checking in."""
        return Slice(list_messages(await info.context.actor(), root.id, after_seq), first, after)


@strawberry.type
class Mutation:
    message_post = mutation(post_message, MessagePayload)
    agent_message_post = mutation(post_as_agent, MessagePayload)
    chat_read = mutation(read_chat, ChatPayload)
    chat_clear = mutation(clear_chat, ChatPayload)


@strawberry.type
class Subscription:
    @streams(list[Message])
    @staticmethod
    async def messages_posted(info: Info) -> AsyncGenerator[Sequence[models.Message]]:
        """An empty list once it is listening. Then each new message in the workspaces that you see,
        once and in order. For people only."""
        async with aclosing(posted_messages(info.context.desk, info.context.credentials)) as stream:
            async for actor, messages in stream:
                info.context.act_as(actor)
                yield messages
