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
    # A workflow or a worker whose runs are exactly one agent's, so that a ranking need not show both.
    mirrors_agent: bool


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
        if not runs.count:
            continue
        spelt = runs.scope.values[0]
        item = definitions.get((kind, spelt))
        if kind is not Kind.AGENT:
            mirrors = (
                len(runs.agent_ids) == 1 and records.runs.of(Kind.AGENT, runs.agent_ids).count == runs.count
            )
            runners.append(Runner(kind, item.name if item else spelt, None, item, runs, None, mirrors))
        elif agent := records.catalogue.agents.get(key):
            runners.append(
                Runner(kind, agent.name, agent, item, runs, records.reviews.get(key, Reviews()), False)
            )
    return sorted(runners, key=lambda runner: (-runner.runs.count, runner.kind, runner.name))
