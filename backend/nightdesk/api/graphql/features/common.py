"""Types and fields that many features use."""

from collections.abc import Awaitable
from datetime import datetime

import strawberry

from nightdesk.api.graphql.context import Info
from nightdesk.api.graphql.fields import described, later, resolves
from nightdesk.domain.access import models
from nightdesk.domain.access.links import page_path_for


@strawberry.type
class Entity:
    id: strawberry.ID = described("Opaque, and the same on every door.")
    created_at: datetime = described("When it was made.")


@strawberry.type
class InWorkspace(Entity):
    @resolves(later("Workspace", "workspaces"))
    @staticmethod
    async def workspace(root: models.InWorkspace, info: Info) -> models.Workspace | None:
        """The workspace that it is in."""
        return await info.context.find(models.Workspace, root.workspace_id)


ViewUrl = str | Awaitable[str]


def view_url_of(row: models.InWorkspace, info: Info, section: str) -> ViewUrl:
    context, page = info.context, f"{section}/{row.id}"
    return context.with_actor(lambda actor: context.origin + page_path_for(actor, row.workspace_id, page))
