"""Which agent a call acts as."""

from typing import Annotated

from sqlalchemy import select

from nightdesk.domain.access.models import Workspace
from nightdesk.domain.access.rights import Actor, Right, fetch, lock_workspace
from nightdesk.domain.agents.models import Agent
from nightdesk.domain.agents.naming import agent_named
from nightdesk.domain.agents.roster import add_agent
from nightdesk.domain.desk import Uow
from nightdesk.domain.inputs import Input, Name, Text
from nightdesk.domain.refusals import Forbidden, Invalid, NotFound
from nightdesk.domain.slugs import slugify
from nightdesk.infra.tables import one_of

DEFAULT_WORKSPACE = "default"
_WORKSPACES = select(Workspace.slug, Workspace.id, Workspace.is_demo).where(one_of(Workspace.id, "ids"))


class InNamedWorkspace(Input):
    workspace: Annotated[str, Text(120)] | None = None
    """The workspace's slug. Only an operator's API token needs it, where `default` is not meant."""


class AsAgent(InNamedWorkspace):
    agent: Name | None = None
    """Your handle or name, under a workspace key or an operator's API token. An agent's token decides it."""


async def acting_agent(uow: Uow, actor: Actor, input: AsAgent) -> Agent:
    """The token's agent, whatever the input says; else the named one, which is created on first sight."""
    if actor.agent_id:
        return await fetch(uow, actor, Agent, actor.agent_id, Right.RECORD)
    workspace_id = await named_workspace_id(uow, actor, input, Right.RECORD)
    if input.agent is None:
        raise Invalid("agent is required: this token is not one agent's, so name the agent", field="agent")
    return require_active(await named_or_new(uow, workspace_id, input.agent))


async def named_or_new(uow: Uow, workspace_id: str, name: str) -> Agent:
    agent = await agent_named(uow, workspace_id, name)
    if agent is None:
        await lock_workspace(uow, workspace_id)
        agent = await agent_named(uow, workspace_id, name)
    return agent or await add_agent(uow, workspace_id, name, "agent")


def require_active(agent: Agent) -> Agent:
    if agent.retired_at:
        raise Forbidden(f"{agent.name} is retired; an operator can restore it", field="agent")
    return agent


async def named_workspace_id(uow: Uow, actor: Actor, input: InNamedWorkspace, right: Right) -> str:
    """The token's workspace, else the named one, else `default`, else the caller's only one."""
    if actor.agent_id or (actor.user_id is None and input.workspace is None):
        [workspace_id] = actor.rights
    else:
        # Not `visible`: a sync key reads nothing, and may still name its workspace.
        seen = await uow.rows(_WORKSPACES, ids=list(actor.rights))
        ids = {row.slug: row.id for row in seen}
        usable = [row.slug for row in seen if actor.may(right, row.id) and not row.is_demo]
        if input.workspace is not None:
            slug = slugify(input.workspace)
        elif DEFAULT_WORKSPACE in usable or not usable:
            slug = DEFAULT_WORKSPACE
        elif len(usable) == 1:
            [slug] = usable
        else:
            raise Invalid(
                f"workspace is required: name one of {', '.join(sorted(usable))}", field="workspace"
            )
        if slug not in ids:
            raise NotFound(f"workspace `{slug}` not found", field="workspace")
        workspace_id = ids[slug]
    actor.require(right, workspace_id)
    return workspace_id
