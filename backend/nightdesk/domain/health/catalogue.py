"""A workspace's items and agents, and how a name leads to them."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from sqlalchemy import select

from nightdesk.definitions import Kind
from nightdesk.domain.agents.models import Agent
from nightdesk.domain.desk import Uow
from nightdesk.domain.items.linking import slugs_of
from nightdesk.domain.items.models import Item
from nightdesk.domain.items.reading import present_items
from nightdesk.domain.slugs import slugify


class Catalogue:
    def __init__(self, items: Sequence[Item], agents: Sequence[Agent]) -> None:
        self.items = items
        self.agents = {agent.id: agent for agent in agents}
        self._agents_by_slug = {slug: agent for agent in agents for slug in (agent.name_slug, agent.handle)}
        self._by_key = {(item.folder_id, item.key): item for item in items}
        self._by_slug: dict[tuple[Kind, str], list[Item]] = defaultdict(list)
        self._evals_described: dict[str, list[Item]] = defaultdict(list)
        for item in items:
            for slug in slugs_of(item):
                self._by_slug[item.kind, slug].append(item)
            if item.kind is Kind.EVAL and item.description:
                self._evals_described[slugify(item.description)].append(item)

    def named(self, kind: Kind, name: str) -> list[Item]:
        return self._by_slug.get((kind, slugify(name)), [])

    def evals_known_as(self, name: str) -> list[Item]:
        """promptfoo's results hold only their eval's description."""
        return self.named(Kind.EVAL, name) or self._evals_described.get(slugify(name), [])

    def knows_agent(self, name: str) -> bool:
        return bool(self.named(Kind.AGENT, name)) or slugify(name) in self._agents_by_slug

    def agent_of(self, item: Item) -> Agent | None:
        """The reporter whose runs are this item's: the linked one, else an agent's namesake."""
        if item.linked_agent_id or item.kind is not Kind.AGENT:
            return self.agents.get(item.linked_agent_id or "")
        return next(filter(None, map(self._agents_by_slug.get, slugs_of(item))), None)

    def referred_to_by(self, item: Item) -> Iterator[Item]:
        """A name that leads nowhere in the item's own folder may lead to another folder's item."""
        for reference in item.references:
            if target := self._by_key.get((item.folder_id, reference["key"])):
                yield target
            else:
                yield from self.named(Kind(reference["kind"]), reference["name"])


async def read_catalogue(uow: Uow, workspace_id: str) -> Catalogue:
    agents = await uow.db.scalars(select(Agent).filter_by(workspace_id=workspace_id))
    return Catalogue(await present_items(uow, workspace_id), agents.all())
