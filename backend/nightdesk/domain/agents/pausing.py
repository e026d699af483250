"""A paused agent is told so when it checks in, and `nightdesk run` skips its command."""

from typing import Annotated

from nightdesk.domain.access.rights import Actor, Right, fetch
from nightdesk.domain.agents.models import Agent
from nightdesk.domain.desk import Subject, Uow
from nightdesk.domain.inputs import ById, Id, Input, Text


class AgentPauseInput(Input):
    agent_id: Id
    reason: Annotated[str, Text(1000, blank=True)] | None = None
    """Told to the agent, and recorded on each run that is skipped."""


async def pause_agent(uow: Uow, actor: Actor, input: AgentPauseInput) -> Agent:
    """Pauses an agent until it is resumed. What it records in the meantime is still taken."""
    agent = await fetch(uow, actor, Agent, input.agent_id, Right.OPERATE, lock=True)
    reason = (input.reason or "").strip() or None
    pause(uow, agent, reason, by_id=actor.user_id)
    agent.pause_reason = reason or agent.pause_reason
    return agent


async def resume_agent(uow: Uow, actor: Actor, input: ById) -> Agent:
    """Lets a paused agent run again."""
    agent = await fetch(uow, actor, Agent, input.id, Right.OPERATE, lock=True)
    resume(uow, agent)
    return agent


def pause(uow: Uow, agent: Agent, reason: str | None, *, by_id: str | None = None) -> None:
    """In Nightdesk's name unless a user is given. A pause under way keeps its time, author and reason."""
    if agent.paused_at is None:
        agent.paused_at, agent.pause_reason, agent.paused_by_id = uow.now, reason, by_id
    uow.changed(Subject.AGENTS, agent.workspace_id)


def resume(uow: Uow, agent: Agent) -> None:
    if agent.paused_at is not None:
        agent.paused_at, agent.pause_reason, agent.paused_by_id = None, None, None
        agent.resumed_at = uow.now
        uow.changed(Subject.AGENTS, agent.workspace_id)
