"""Tests move an agent's past back in time, and never the clock."""

from datetime import timedelta

import pytest
from sqlalchemy import delete, select, update

from nightdesk.domain.agents.models import Agent
from nightdesk.domain.routines.models import Routine, Uptime
from nightdesk.domain.routines.review import review_runs
from nightdesk.domain.routines.watch import keep_watch
from nightdesk.domain.runs.models import Run
from tests.support.caller import until

RUN = "id status error missedCount shortfall result reports { automatic status title }"


class Sentinel:
    def __init__(self, cast, desk):
        self.cast, self.desk, self.id = cast, desk, cast.agent.id

    async def expect(self, schedule="every hour", **values):
        return await self.cast.operator.do(
            "routineSet",
            "routine { nextDueAt nextTimes timezone }",
            agentId=self.id,
            schedule=schedule,
            **values,
        )

    async def run(self, status="SUCCEEDED", report=None, start=None, **values):
        run_id, in_run = await self.cast.agent.start(**start or {})
        if report is not None:
            await in_run.submit(**report)
        await in_run.do("runFinish", runId=run_id, status=status, **values)
        await self.review()
        return run_id

    async def wait(self, **length):
        """As if this much time had gone by. The watch then does its round."""
        times = {
            Routine: ("created_at", "settled_until", "check_at"),
            Run: ("started_at", "finished_at"),
            Agent: ("paused_at", "resumed_at"),
        }
        async with self.desk.write() as uow:
            for model, names in times.items():
                earlier = {name: getattr(model, name) - timedelta(**length) for name in names}
                own = model.id if model is Agent else model.agent_id
                await uow.db.execute(update(model).where(own == self.id).values(earlier))
            await keep_watch(uow)
        await self.review()

    async def review(self):
        async with self.desk.write() as uow:
            await review_runs(uow, " ".join(await uow.db.scalars(select(Run.id).filter_by(agent_id=self.id))))

    async def up_for(self, **length):
        async with self.desk.write() as uow:
            since = uow.now - timedelta(**length)
            return await uow.db.scalar(update(Uptime).values(since=since).returning(Uptime.id))

    async def runs(self):
        return await self.shows(f"recentRuns {{ {RUN} }}")

    async def shows(self, selection):
        return next(iter((await self.cast.workspace(f'agent(name: "sentinel") {{ {selection} }}')).values()))

    async def issues(self):
        fields = "summary detail status severity occurrenceCount resolvedBy { id } id"
        return (await self.cast.workspace(f"issues {{ nodes {{ {fields} }} }}"))["nodes"]


@pytest.fixture
async def sentinel(cast, desk):
    sentinel = Sentinel(cast, desk)
    await until(lambda: sentinel.up_for(days=30))
    yield sentinel
    async with desk.write() as uow:
        await uow.db.execute(delete(Routine).filter_by(agent_id=sentinel.id))
