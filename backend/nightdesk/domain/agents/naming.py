"""Agents and operators share one namespace of handles in a workspace."""

from sqlalchemy import ColumnElement, or_, select

from nightdesk.domain.access.models import Operator, User
from nightdesk.domain.agents.models import Agent
from nightdesk.domain.desk import Uow
from nightdesk.domain.refusals import Conflict, Invalid
from nightdesk.domain.slugs import slugify

# `@user` tags every operator.
EVERY_OPERATOR = "user"


def handle_from(name: str, field: str) -> str:
    handle = slugify(name)
    if not handle:
        raise Invalid(f"{field} must hold a letter or a digit", field=field)
    if handle == EVERY_OPERATOR:
        raise Invalid(f"`{EVERY_OPERATOR}` is reserved: it tags every operator", field=field)
    return handle


def named(name: str) -> ColumnElement[bool]:
    """An agent answers to its handle and to its name, in any letter case."""
    slug = slugify(name)
    return or_(Agent.handle == slug, Agent.name_slug == slug)


async def agent_named(uow: Uow, workspace_id: str, name: str) -> Agent | None:
    return await uow.db.scalar(select(Agent).where(Agent.workspace_id == workspace_id, named(name)))


async def require_free(
    uow: Uow, workspace_id: str, handle: str, field: str, owner: Agent | None = None
) -> None:
    """The caller holds the workspace's lock."""
    agent = await agent_named(uow, workspace_id, handle)
    if agent is not None and agent is not owner:
        retired = "retired " if agent.retired_at else ""
        raise Conflict(f"the {retired}agent {agent.name} already answers to `{handle}` here", field=field)
    operators = select(User.id).join(Operator).where(Operator.workspace_id == workspace_id)
    if await uow.db.scalar(operators.where(User.handle == handle)):
        raise Conflict(f"an operator already answers to `{handle}` here", field=field)
