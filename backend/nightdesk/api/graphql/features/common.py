"""Types and fields that many features use."""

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


async def view_url_of(row: models.InWorkspace, info: Info, section: str) -> str | None:
    workspace = await info.context.find(models.Workspace, row.workspace_id)
    if workspace is None:
        return None
    return info.context.site.url(info.context.request, page_path(workspace, f"{section}/{row.id}"))
