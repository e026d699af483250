"""Whatever ran in the last 30 days, with or without a definition."""

from dataclasses import dataclass

from nightdesk.definitions import Kind
from nightdesk.domain.agents.models import Agent
from nightdesk.domain.health.facts import ItemFacts, Records, Reviews
from nightdesk.domain.health.run_stats import RunStats
from nightdesk.domain.items.models import Item


@dataclass(frozen=True)
class Runner:
    kind: Kind
    name: str
    agent: Agent | None
    item: Item | None
    runs: RunStats
    reviews: Reviews | None


def list_runners(records: Records, facts: list[ItemFacts]) -> list[Runner]:
    """The busiest first."""
    # A link by hand comes last, and so stands over a namesake.
    definitions = {
        (each.runs.scope.kind, value): each.item
        for each in sorted(facts, key=lambda each: each.item.linked_agent_id is not None)
        if each.runs
        for value in each.runs.scope.values
    }
    runners = []
    for (kind, key), runs in records.runs.named.items():
        if runs.count:
            agent, spelt = records.catalogue.agents.get(key), runs.scope.values[0]
            item = definitions.get((kind, spelt))
            name = agent.name if agent else item.name if item else spelt
            runners.append(
                Runner(kind, name, agent, item, runs, records.reviews.get(key, Reviews()) if agent else None)
            )
    return sorted(runners, key=lambda runner: (-runner.runs.count, runner.name, runner.kind))
