from collections.abc import Sequence
from datetime import datetime

import strawberry

from nightdesk.api.graphql.context import Info
from nightdesk.api.graphql.features import routines
from nightdesk.api.graphql.features.accounts import User
from nightdesk.api.graphql.features.common import InWorkspace
from nightdesk.api.graphql.features.tokens import Token
from nightdesk.api.graphql.fields import described, later, object_type, resolves
from nightdesk.api.graphql.mutations import Payload, mutation, result
from nightdesk.domain.access.models import Token as TokenRow
from nightdesk.domain.access.models import User as UserRow
from nightdesk.domain.access.models import Workspace
from nightdesk.domain.agents import models, pausing, roster
from nightdesk.domain.feedback.checking_in import unseen_by
from nightdesk.domain.people.accounts import find_users
from nightdesk.domain.runs.models import Run
from nightdesk.domain.runs.reading import latest_runs


@object_type
class Agent(routines.OnAgent, InWorkspace):
    """A named reporter in one workspace."""

    handle: str = described("Its name in folders, tags and URLs. It never changes.")
    name: str = described("Its display name.")
    description: str | None = described("What it is for.")
    timezone: str = described("The zone of the times in its file names.")
    retired_at: datetime | None = described("Null while it may report.")
    paused_at: datetime | None = described("Null unless it is paused.")
    pause_reason: str | None = described("Why it is paused.")
    resumed_at: datetime | None = described("When its last pause ended.")

    @resolves(User | None)
    @staticmethod
    async def paused_by(root: models.Agent, info: Info) -> UserRow | None:
        """Null unless it is paused, and where Nightdesk paused it."""
        return await info.context.load(find_users, root.paused_by_id)

    @resolves(later("CheckIn", "feedback", optional=True))
    @staticmethod
    async def unseen(root: models.Agent, info: Info) -> object:
        """What its next check-in would give. Reading this marks nothing as seen. Null for another agent."""
        if (await info.context.actor()).agent_id not in (None, root.id):
            return None
        return (await info.context.gather(unseen_by, root))[root.id]

    @resolves(later("Run", "runs", optional=True))
    @staticmethod
    async def latest_run(root: models.Agent, info: Info) -> Run | None:
        """The run that started last."""
        return await info.context.load(latest_runs, root.id, by="agent_id")

    @resolves(list[Token])
    @staticmethod
    async def tokens(root: models.Agent, info: Info) -> Sequence[TokenRow]:
        """Its live tokens. Empty for anyone but the workspace's operators."""
        return await info.context.load_all(roster.tokens_of_agents, "agent_id", root.id)


@object_type
class AgentPayload(Payload):
    agent = result(Agent, "The agent.")


@object_type
class AgentCreatePayload(Payload):
    agent = result(Agent, "The new agent.", "agent")
    token = result(str, "Its first token. Shown this once.", "secret")


@strawberry.type
class OnWorkspace:
    @resolves(list[Agent])
    @staticmethod
    async def agents(root: Workspace, info: Info, retired: bool | None = None) -> Sequence[models.Agent]:
        """By name. Retired and active alike when `retired` is left out."""
        return await info.context.read(roster.list_agents, root.id, retired)

    @resolves(Agent | None)
    @staticmethod
    async def agent(root: Workspace, info: Info, name: str) -> models.Agent | None:
        """The agent with this handle or display name, in any letter case."""
        return await info.context.read(roster.find_agent, root.id, name)


@strawberry.type
class Mutation:
    agent_create = mutation(roster.create_agent, AgentCreatePayload)
    agent_update = mutation(roster.update_agent, AgentPayload)
    agent_retire = mutation(roster.retire_agent, AgentPayload)
    agent_restore = mutation(roster.restore_agent, AgentPayload)
    agent_pause = mutation(pausing.pause_agent, AgentPayload)
    agent_resume = mutation(pausing.resume_agent, AgentPayload)
