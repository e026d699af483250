"""A definition and its runs meet by name. Where the names differ, an operator links them."""

from nightdesk.definitions import Kind
from nightdesk.domain.access.rights import Actor, Right, fetch
from nightdesk.domain.agents.models import Agent
from nightdesk.domain.desk import Subject, Uow
from nightdesk.domain.inputs import Id, Input
from nightdesk.domain.items.models import Item
from nightdesk.domain.refusals import Invalid
from nightdesk.domain.slugs import slugify

KINDS_THAT_RUN = (Kind.AGENT, Kind.WORKFLOW, Kind.WORKER)


class HealthItemLinkInput(Input):
    item_id: Id
    agent_id: Id | None = None
    """Leave it out to go by name again."""


async def link_item(uow: Uow, actor: Actor, input: HealthItemLinkInput) -> Item:
    """Counts an agent's runs, grades and issues for the definition of an agent, a workflow or a worker."""
    item = await fetch(uow, actor, Item, input.item_id, Right.OPERATE)
    if item.kind not in KINDS_THAT_RUN:
        raise Invalid("only an agent, a workflow or a worker has runs", field="item_id")
    agent = None if input.agent_id is None else await fetch(uow, actor, Agent, input.agent_id)
    if agent and agent.workspace_id != item.workspace_id:
        raise Invalid("that agent is in another workspace", field="agent_id")
    item.linked_agent_id = agent.id if agent else None
    uow.changed(Subject.ITEMS, item.workspace_id)
    return item


def slugs_of(item: Item) -> list[str]:
    """What an item answers to: its name, its name in its plugin, and its display name."""
    others = item.plugin and f"{item.plugin}:{item.name}", item.traits.get("display_name")
    return [slug for slug in dict.fromkeys([item.slug, *map(slugify, filter(None, others))]) if slug]
