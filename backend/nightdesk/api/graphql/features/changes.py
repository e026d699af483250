from collections.abc import AsyncGenerator
from contextlib import aclosing

import strawberry

from nightdesk.api.graphql.context import Info
from nightdesk.api.graphql.fields import expose, streams
from nightdesk.domain.access.live import changed_subjects
from nightdesk.domain.desk import Subject

expose(Subject)


@strawberry.type
class Subscription:
    @streams(list[Subject])
    @staticmethod
    async def changes(info: Info, workspace_id: strawberry.ID | None = None) -> AsyncGenerator[list[Subject]]:
        """Which subjects to read again: all at once, then those that change, and all after 30 quiet seconds.
        Without a workspace it follows ACCESS alone. For people only; it ends when you lose access."""
        async with aclosing(
            changed_subjects(info.context.desk, info.context.credentials, workspace_id)
        ) as stream:
            async for subjects in stream:
                yield subjects
