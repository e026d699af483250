"""Which agent a trace belongs to."""

from collections.abc import Iterable

from sqlalchemy import delete, exists, select

from nightdesk.domain.access.rights import Actor
from nightdesk.domain.agents.acting import named_or_new, require_active
from nightdesk.domain.agents.models import Agent
from nightdesk.domain.agents.naming import agents_named
from nightdesk.domain.desk import Subject, Uow
from nightdesk.infra.tables import Table


class Agents:
    """Looks each name up once for a whole export."""

    def __init__(self, uow: Uow, actor: Actor, workspace_id: str) -> None:
        self._uow, self._own_id, self._workspace_id = uow, actor.agent_id, workspace_id
        self._known: dict[str, Agent] = {}

    async def look_up(self, names: Iterable[str | None]) -> None:
        """Spares `called` a query for each of these."""
        if not self._own_id:
            self._known |= await agents_named(self._uow, self._workspace_id, set(filter(None, names)))

    async def called(self, name: str) -> Agent:
        """The token's agent, whatever the name; else the named one, which is created on first sight."""
        name = self._own_id or name
        if name not in self._known:
            self._known[name] = await (
                self._uow.db.get_one(Agent, name)
                if self._own_id
                else named_or_new(self._uow, self._workspace_id, name)
            )
        return require_active(self._known[name])


async def drop_if_unused(uow: Uow, agent: Agent) -> None:
    """A trace's outermost span comes last, so its run may start under a stand-in, such as its service."""
    await uow.db.flush()
    free = select(Agent.id).filter_by(id=agent.id, description=None, paused_at=None)
    if not await uow.db.scalar(free.with_for_update(skip_locked=True)):
        return
    references = (key for table in Table.metadata.tables.values() for key in table.foreign_keys)
    unused = [
        ~exists().where(key.parent == agent.id) for key in references if key.column.table.name == "agents"
    ]
    if await uow.db.scalar(delete(Agent).where(Agent.id == agent.id, *unused).returning(Agent.id)):
        uow.changed(Subject.AGENTS, agent.workspace_id)
