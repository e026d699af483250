from collections.abc import AsyncGenerator, Sequence
from contextlib import aclosing

import strawberry

from nightdesk.api.graphql.context import Info
from nightdesk.api.graphql.features.issues import Issue
from nightdesk.api.graphql.fields import described, object_type, resolves, streams
from nightdesk.domain.access.live import states
from nightdesk.domain.inbox import view
from nightdesk.domain.issues.models import Issue as IssueRow


@object_type
class Inbox:
    """What needs you in the current organisation. The counts are true even past the lists' limits."""

    issue_count: int = described("How many issues are open in the workspaces that you operate.")

    @resolves(list[Issue])
    @staticmethod
    async def issues(info: Info) -> Sequence[IssueRow]:
        """The 200 newest of those issues, newest first."""
        return await info.context.read(view.inbox_issues)


@strawberry.type
class Query:
    @resolves(Inbox)
    @staticmethod
    async def inbox(info: Info) -> view.Inbox:
        """What needs you. For people only."""
        return await info.context.read(view.read_inbox)


@strawberry.type
class Subscription:
    @streams(Inbox)
    @staticmethod
    async def inbox(info: Info) -> AsyncGenerator[view.Inbox]:
        """Your Inbox at once, then again whenever it changes."""
        context = info.context
        stream = states(context.desk, context.credentials, view.inbox_topics, view.read_inbox, "inbox")
        async with aclosing(stream):
            async for actor, inbox in stream:
                context.act_as(actor)
                yield inbox
