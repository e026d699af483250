"""Routines that fit the demo's past. The watch excuses a demo, so they are due soon and never missed."""

from datetime import timedelta

from nightdesk.domain.access.models import Workspace
from nightdesk.domain.access.rights import Actor
from nightdesk.domain.agents.naming import agent_named
from nightdesk.domain.demo.cast import CAST, Character, Values
from nightdesk.domain.desk import Uow
from nightdesk.domain.routines.setting import AgentLimitsSetInput, RoutineSetInput, set_limits, set_routine

_DELIVERIES: dict[str, Values] = {
    "Sentinel": {"requires_report": True, "metric_bounds": [{"name": "services_checked", "min": 5}]},
    "Market Researcher": {"requires_report": True},
}


async def fill_routines(uow: Uow, actor: Actor, workspace: Workspace) -> None:
    for character in CAST:
        if agent := await agent_named(uow, workspace.id, character.name):
            routine = {
                "agent_id": agent.id,
                "schedule": _schedule(uow, character),
                "max_duration_seconds": 1800,
            }
            await set_routine(
                uow, actor, RoutineSetInput.parse(routine | _DELIVERIES.get(character.name, {}))
            )
            await set_limits(uow, actor, AgentLimitsSetInput(agent_id=agent.id, daily_budget_usd=5))


def _schedule(uow: Uow, character: Character) -> str:
    starts = [uow.now - timedelta(hours=hours) for hours in character.hours_ago]
    times = " and ".join(sorted(f"{start:%H:%M}" for start in starts))
    days = {1: "daily", 7: f"{starts[0]:%A}s".lower()}.get(character.every_days)
    return f"{days} at {times}" if days else f"every {character.every_days} days"
