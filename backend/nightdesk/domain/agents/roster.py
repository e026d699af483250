"""Creating, renaming and retiring agents. Their history is always kept."""

from collections.abc import Collection, Sequence
from typing import Annotated, NamedTuple
from zoneinfo import ZoneInfo

from pydantic import AfterValidator
from sqlalchemy import func, select

from nightdesk.domain.access.models import Token, TokenKind, Workspace
from nightdesk.domain.access.rights import Actor, Right, fetch, lock_workspace, visible
from nightdesk.domain.access.tokens import (
    NewToken,
    issue_token,
    list_tokens,
    require_room_for_token,
    revoke_tokens,
)
from nightdesk.domain.agents.models import Agent
from nightdesk.domain.agents.naming import agent_named, handle_from, require_free
from nightdesk.domain.desk import Subject, Uow
from nightdesk.domain.inputs import ById, Id, Input, Name, Text
from nightdesk.domain.refusals import Conflict, LimitReached
from nightdesk.infra.ids import new_id

MAX_AGENTS = 2000


def _known_zone(name: str) -> str:
    try:
        return ZoneInfo(name).key
    except (KeyError, ValueError, OSError):
        raise ValueError("must be a time zone such as Europe/Paris") from None


TimeZone = Annotated[str, Text(64), AfterValidator(_known_zone)]
Description = Annotated[str, Text(1000, blank=True)]


class NewAgent(NamedTuple):
    agent: Agent
    secret: str


class AgentCreateInput(Input):
    workspace_id: Id
    name: Name
    """Its handle is made from this, and never changes."""
    description: Description | None = None
    timezone: TimeZone = "UTC"
    """The zone of the times in its file names. UTC by default."""


class AgentUpdateInput(Input):
    agent_id: Id
    name: Name | None = None
    """It then answers to this name and to its handle."""
    description: Description | None = None
    timezone: TimeZone | None = None


class AgentTokenCreateInput(Input):
    agent_id: Id
    name: Name = "Token"
    """What it is for."""


async def add_agent(uow: Uow, workspace_id: str, name: str, field: str = "name") -> Agent:
    """The caller holds the workspace's lock."""
    handle = handle_from(name, field)
    await require_free(uow, workspace_id, handle, field)
    await _require_room(uow, workspace_id)
    agent = Agent(
        id=new_id("agt"),
        created_at=uow.now,
        workspace_id=workspace_id,
        handle=handle,
        name=name,
        name_slug=handle,
    )
    uow.db.add(agent)
    await uow.db.flush()
    uow.changed(Subject.AGENTS, workspace_id)
    return agent


async def create_agent(uow: Uow, actor: Actor, input: AgentCreateInput) -> NewAgent:
    """Adds an agent to a workspace, with its first token."""
    workspace = await fetch(uow, actor, Workspace, input.workspace_id, Right.OPERATE, lock=True)
    agent = await add_agent(uow, workspace.id, input.name)
    agent.description, agent.timezone = input.description or None, input.timezone
    return NewAgent(agent, _issue(uow, actor, agent, "First token").secret)


async def update_agent(uow: Uow, actor: Actor, input: AgentUpdateInput) -> Agent:
    """Renames or describes an agent. What is left out stays as it is."""
    agent = await fetch(uow, actor, Agent, input.agent_id, Right.OPERATE)
    if input.name is not None:
        await lock_workspace(uow, agent.workspace_id)
        slug = handle_from(input.name, "name")
        await require_free(uow, agent.workspace_id, slug, "name", owner=agent)
        agent.name, agent.name_slug = input.name, slug
    if input.description is not None:
        agent.description = input.description or None
    agent.timezone = input.timezone or agent.timezone
    # Its name shows wherever its work does.
    for subject in (Subject.AGENTS, Subject.RUNS, Subject.REPORTS, Subject.ISSUES):
        uow.changed(subject, agent.workspace_id, actor.organisation_id)
    return agent


async def retire_agent(uow: Uow, actor: Actor, input: ById) -> Agent:
    """Revokes an agent's tokens and refuses its new work. Its history stays."""
    agent = await fetch(uow, actor, Agent, input.id, Right.OPERATE, lock=True)
    agent.retired_at = agent.retired_at or uow.now
    await revoke_tokens(uow, actor.organisation_id, Token.agent_id == agent.id)
    uow.changed(Subject.AGENTS, agent.workspace_id)
    return agent


async def restore_agent(uow: Uow, actor: Actor, input: ById) -> Agent:
    """Lets a retired agent report again. Its old tokens stay revoked."""
    agent = await fetch(uow, actor, Agent, input.id, Right.OPERATE, lock=True)
    if agent.retired_at:
        await _require_room(uow, agent.workspace_id)
    agent.retired_at = None
    uow.changed(Subject.AGENTS, agent.workspace_id)
    return agent


async def create_agent_token(uow: Uow, actor: Actor, input: AgentTokenCreateInput) -> NewToken:
    """Makes a further token for an agent."""
    agent = await fetch(uow, actor, Agent, input.agent_id, Right.OPERATE, lock=True)
    if agent.retired_at:
        raise Conflict(f"{agent.name} is retired; restore it first")
    await require_room_for_token(uow, kind=TokenKind.AGENT, agent_id=agent.id)
    return _issue(uow, actor, agent, input.name)


async def list_agents(uow: Uow, actor: Actor, workspace_id: str, retired: bool | None) -> Sequence[Agent]:
    query = select(Agent).where(visible(actor, Agent, workspace_id)).order_by(Agent.name_slug)
    if retired is not None:
        query = query.where(Agent.retired_at.is_not(None) if retired else Agent.retired_at.is_(None))
    return (await uow.db.scalars(query)).all()


async def find_agent(uow: Uow, actor: Actor, workspace_id: str, name: str) -> Agent | None:
    return await agent_named(uow, workspace_id, name) if actor.may(Right.READ, workspace_id) else None


async def tokens_of_agents(uow: Uow, actor: Actor, agent_ids: Collection[str]) -> Sequence[Token]:
    return await list_tokens(uow, actor, Token.agent_id.in_(agent_ids))


async def _require_room(uow: Uow, workspace_id: str) -> None:
    active = select(func.count()).where(Agent.workspace_id == workspace_id, Agent.retired_at.is_(None))
    if (await uow.db.scalar(active) or 0) >= MAX_AGENTS:
        raise LimitReached(f"this workspace already has {MAX_AGENTS} agents; retire some first")


def _issue(uow: Uow, actor: Actor, agent: Agent, name: str) -> NewToken:
    return issue_token(
        uow, TokenKind.AGENT, name, actor.organisation_id, workspace_id=agent.workspace_id, agent_id=agent.id
    )
