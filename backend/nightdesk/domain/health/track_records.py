"""The facts' own figures for each agent and workflow, so that every screen shows the same success rate."""

from collections.abc import Collection
from typing import NamedTuple

from nightdesk.definitions import Kind
from nightdesk.domain.access.rights import Actor, Right, find_all
from nightdesk.domain.agents.models import Agent
from nightdesk.domain.desk import Uow
from nightdesk.domain.health.run_stats import RunStats, read_runs, runs_of
from nightdesk.domain.slugs import slugify

MAX_WORKFLOWS = 500


class TrackRecord(NamedTuple):
    key: str
    stats: RunStats


async def records_of_agents(uow: Uow, actor: Actor, agent_ids: Collection[str]) -> list[TrackRecord]:
    agents = [
        a for a in await find_all(uow, actor, Agent, agent_ids) if actor.may(Right.REVIEW, a.workspace_id)
    ]
    runs = {
        id: await read_runs(uow, id, runs_of(agent_ids)) for id in {agent.workspace_id for agent in agents}
    }
    return [TrackRecord(agent.id, runs[agent.workspace_id].of(Kind.AGENT, [agent.id])) for agent in agents]


async def records_of_workflows(
    uow: Uow, actor: Actor, workspace_id: str, name: str | None
) -> list[TrackRecord]:
    actor.require(Right.REVIEW, workspace_id)
    named = (await read_runs(uow, workspace_id, runs_of(kinds=[Kind.WORKFLOW]))).named
    records = [
        TrackRecord(stats.scope.values[0], stats)
        for (kind, key), stats in named.items()
        if kind is Kind.WORKFLOW and (name is None or key == (slugify(name) or name))
    ]
    busiest = sorted(records, key=lambda record: -record.stats.count)[:MAX_WORKFLOWS]
    return sorted(busiest, key=lambda record: record.key.casefold())
