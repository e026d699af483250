from collections.abc import AsyncGenerator, Awaitable, Iterable, Iterator, Sequence
from contextlib import aclosing
from typing import Annotated, Any

import strawberry
from strawberry.types.nodes import SelectedField, Selection

from nightdesk.api.graphql.context import Info
from nightdesk.api.graphql.features.chat import Posted
from nightdesk.api.graphql.features.issues import Issue
from nightdesk.api.graphql.fields import described, later, object_type, resolves, streams
from nightdesk.api.graphql.inputs import input_type
from nightdesk.api.graphql.mutations import Outcome, Payload, attempt, result
from nightdesk.domain.access.models import Workspace
from nightdesk.domain.chat.models import Message
from nightdesk.domain.inbox import view
from nightdesk.domain.inbox.following import follow_inbox
from nightdesk.domain.inbox.marking import InboxMarkTagsReadInput, mark_tags_read
from nightdesk.domain.issues.models import Issue as IssueRow


@object_type
class Mention(Posted):
    """A message that tags you, past your read cursor."""


@object_type
class Unread:
    """A chat that has messages past your read cursor."""

    workspace_id: strawberry.ID = described("The id of its workspace.")
    message_count: int = strawberry.field(name="count", description="All of them, if you never opened it.")
    mention_count: int = described("How many of those tag you.")
    last_seq: int = described("The number of its latest message.")

    @resolves(later("Workspace", "workspaces"))
    @staticmethod
    async def workspace(root: view.Tally, info: Info) -> Workspace | None:
        """Its workspace."""
        return await info.context.find(Workspace, root.workspace_id)


@object_type
class Inbox:
    """What needs you in the current organisation. The counts are true even past the lists' limits."""

    issue_count: int = described("How many issues are open in the workspaces that you operate.")
    mention_count: int = described("How many messages tag you, past your read cursors.")
    unread: list[Unread] = described("For every workspace that you see.")

    @resolves(list[Issue])
    @staticmethod
    def issues(root: view.Inbox, info: Info) -> Sequence[IssueRow] | Awaitable[Sequence[IssueRow]]:
        """The 200 newest of those issues, newest first."""
        if root.issues is None and root.issue_count:
            return info.context.read(view.read_issues)
        return root.issues or []

    @resolves(list[Mention])
    @staticmethod
    def mentions(root: view.Inbox, info: Info) -> Sequence[Message] | Awaitable[Sequence[Message]]:
        """The 100 newest of those messages, newest first."""
        if root.mentions is None and root.mention_count:
            return info.context.read(view.read_mentions)
        return root.mentions or []


@object_type
class InboxPayload(Payload):
    inbox = result(Inbox, "Your Inbox as it now is.")


@strawberry.type
class Query:
    @resolves(Inbox)
    @staticmethod
    async def inbox(info: Info) -> view.Inbox:
        """What needs you. For people only."""
        return await info.context.read(view.read_inbox)


@strawberry.type
class Mutation:
    @resolves(InboxPayload)
    @staticmethod
    async def inbox_mark_tags_read(
        info: Info,
        input: Annotated[
            Any, strawberry.argument(graphql_type=input_type(InboxMarkTagsReadInput) | None)
        ] = None,
    ) -> Outcome:
        """Marks as read each chat that has a tag in your Inbox: to its end, or through what `shown` says."""
        actor = await info.context.actor()
        return await attempt(
            info, InboxMarkTagsReadInput, input or {}, lambda uow, parsed: mark_tags_read(uow, actor, parsed)
        )


@strawberry.type
class Subscription:
    @streams(Inbox)
    @staticmethod
    async def inbox(info: Info) -> AsyncGenerator[view.Inbox]:
        """Your Inbox at once, then again whenever it changes."""
        context = info.context
        # The lists are part of the state that is compared, so what was last sent is never stale.
        asked = frozenset(name for field in info.selected_fields for name in _names(field.selections))
        async with aclosing(follow_inbox(context.desk, context.credentials, asked)) as stream:
            async for actor, inbox in stream:
                context.act_as(actor)
                yield inbox


def _names(selections: Iterable[Selection]) -> Iterator[str]:
    for selection in selections:
        yield from [selection.name] if isinstance(selection, SelectedField) else _names(selection.selections)
