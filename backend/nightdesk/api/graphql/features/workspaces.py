from collections.abc import Sequence

import strawberry

from nightdesk.api.graphql.context import Info
from nightdesk.api.graphql.features import (
    activity,
    agents,
    alerts,
    chat,
    checks,
    coach,
    edits,
    health,
    issues,
    items,
    model_keys,
    reports,
    runs,
    storage,
    workflows,
)
from nightdesk.api.graphql.features.accounts import User
from nightdesk.api.graphql.features.common import Entity
from nightdesk.api.graphql.features.tokens import Token
from nightdesk.api.graphql.fields import described, expose, object_type, resolves
from nightdesk.api.graphql.mutations import DeletePayload, Payload, mutation, result
from nightdesk.domain.access import models
from nightdesk.domain.access.models import OperatorRole, Visibility
from nightdesk.domain.access.rights import Right
from nightdesk.domain.access.tokens import list_tokens
from nightdesk.domain.workspaces import lifecycle, roster

expose(OperatorRole, Visibility)


@object_type
class Operator:
    """A user's place on a workspace's roster."""

    user: User = described("Who it is.")
    role: OperatorRole = described("Their role in the workspace.")


@object_type
class Workspace(
    model_keys.OnWorkspace,
    checks.OnWorkspace,
    health.OnWorkspace,
    items.OnWorkspace,
    activity.OnWorkspace,
    storage.OnWorkspace,
    alerts.OnWorkspace,
    chat.OnWorkspace,
    coach.OnWorkspace,
    edits.OnWorkspace,
    issues.OnWorkspace,
    reports.OnWorkspace,
    runs.OnWorkspace,
    workflows.OnWorkspace,
    agents.OnWorkspace,
    Entity,
):
    """Agents, with their runs, reports and issues."""

    slug: str = described("Its name in URLs and commands. It never changes.")
    name: str = described("Its display name.")
    visibility: Visibility = described("Who sees it.")
    is_demo: bool = described("Whether it holds the made-up activity of `serve --demo`.")

    @resolves(OperatorRole | None)
    @staticmethod
    async def viewer_role(root: models.Workspace, info: Info) -> OperatorRole | None:
        """Your role on its roster. Null where you see it without being on it."""
        actor = await info.context.actor()
        if actor.may(Right.ADMINISTER, root.id):
            return OperatorRole.ADMIN
        return OperatorRole.OPERATOR if actor.may(Right.OPERATE, root.id) else None

    @resolves(list[Operator])
    @staticmethod
    async def operators(root: models.Workspace, info: Info) -> Sequence[models.Operator]:
        """Its roster, by handle. For people only."""
        return await info.context.read(roster.list_operators, root.id)

    @resolves(list[Token])
    @staticmethod
    async def keys(root: models.Workspace, info: Info) -> Sequence[models.Token]:
        """Its live workspace keys and sync keys. Empty for anyone but its admins."""
        return await info.context.read(list_tokens, workspace_id=root.id, agent_id=None)


@object_type
class WorkspacePayload(Payload):
    workspace = result(Workspace, "The workspace.")


@strawberry.type
class Query:
    @resolves(Workspace | None)
    @staticmethod
    async def workspace(info: Info, slug: str) -> models.Workspace | None:
        """Null where it does not exist or you may not see it."""
        return await info.context.read(lifecycle.find_workspace, slug)

    @resolves(list[Workspace])
    @staticmethod
    async def workspaces(info: Info) -> Sequence[models.Workspace]:
        """Those that you see in the current organisation, by name, with the demo last."""
        return await info.context.read(lifecycle.list_workspaces)


@strawberry.type
class Mutation:
    workspace_create = mutation(lifecycle.create_workspace, WorkspacePayload)
    workspace_update = mutation(lifecycle.update_workspace, WorkspacePayload)
    workspace_delete = mutation(lifecycle.delete_workspace, DeletePayload)
    operator_set = mutation(roster.set_operator, WorkspacePayload)
    operator_remove = mutation(roster.remove_operator, WorkspacePayload)
