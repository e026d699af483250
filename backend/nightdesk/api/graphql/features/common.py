"""Types and fields that many features use."""

from collections.abc import Awaitable
from datetime import datetime

import strawberry

from nightdesk.api.graphql.context import Info
from nightdesk.api.graphql.fields import described, later, resolves
from nightdesk.domain.access import models
from nightdesk.domain.access.links import page_path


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


ViewUrl = str | Awaitable[str | None]


def view_url_of(row: models.InWorkspace, info: Info, section: str) -> ViewUrl:
    context = info.context

    def within(workspace: models.Workspace) -> str:
        return context.site.url(context.request, page_path(workspace, f"{section}/{row.id}"))

    async def looked_up() -> str | None:
        workspace = await context.find(models.Workspace, row.workspace_id)
        return within(workspace) if workspace else None

    known = context.workspace
    return within(known) if known and known.id == row.workspace_id else looked_up()
