"""Agents and operators share one namespace of handles in a workspace."""

from collections.abc import Iterable

from sqlalchemy import bindparam, or_, select

from nightdesk.domain.access.models import Operator, User
from nightdesk.domain.agents.models import Agent
from nightdesk.domain.desk import Uow
from nightdesk.domain.refusals import Conflict, Invalid
from nightdesk.domain.slugs import slugify
from nightdesk.infra.tables import one_of

# `@user` tags every operator.
EVERY_OPERATOR = "user"
_NAMED = select(Agent).where(
    Agent.workspace_id == bindparam("workspace"),
    or_(one_of(Agent.handle, "slugs"), one_of(Agent.name_slug, "slugs")),
)


def handle_from(name: str, field: str) -> str:
    handle = slugify(name)
    if not handle:
        raise Invalid(f"{field} must hold a letter or a digit", field=field)
    if handle == EVERY_OPERATOR:
        raise Invalid(f"`{EVERY_OPERATOR}` is reserved: it tags every operator", field=field)
    return handle


async def agents_named(uow: Uow, workspace_id: str, names: Iterable[str]) -> dict[str, Agent]:
    """An agent answers to its handle and to its name, in any letter case. Unknown names are left out."""
    slugs = {name: slugify(name) for name in names}
    found = await uow.db.scalars(_NAMED, {"workspace": workspace_id, "slugs": list(slugs.values())})
    known = {slug: agent for agent in found for slug in (agent.handle, agent.name_slug)}
    return {name: known[slug] for name, slug in slugs.items() if slug in known}


async def agent_named(uow: Uow, workspace_id: str, name: str) -> Agent | None:
    return (await agents_named(uow, workspace_id, [name])).get(name)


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
