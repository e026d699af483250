from collections.abc import Sequence

import strawberry

from nightdesk.api.graphql.connections import After, First, Slice, connection_of
from nightdesk.api.graphql.context import Info
from nightdesk.api.graphql.features.runs import Run
from nightdesk.api.graphql.fields import later, object_type, resolves
from nightdesk.domain.access.models import Workspace
from nightdesk.domain.health.run_stats import RunStats
from nightdesk.domain.health.track_records import TrackRecord, records_of_workflows
from nightdesk.domain.runs import models
from nightdesk.domain.runs.reading import list_workflow_runs, recent_workflow_runs


@object_type
class Workflow:
    """The runs that name one workflow, in any letter case."""

    @resolves(str)
    @staticmethod
    def name(root: TrackRecord) -> str:
        """As its runs give it."""
        return root.key

    @resolves(later("RunStats", "health"))
    @staticmethod
    def run_stats(root: TrackRecord) -> RunStats:
        """How they went."""
        return root.stats

    @resolves(list[Run])
    @staticmethod
    async def recent_runs(root: TrackRecord, info: Info) -> Sequence[models.Run]:
        """Its 30 latest runs, newest first."""
        key = root.stats.scope.workspace_id, root.stats.scope.values
        return (await info.context.gather(recent_workflow_runs, key))[key]

    @resolves(connection_of(Run))
    @staticmethod
    async def runs(root: TrackRecord, info: Info, first: First = None, after: After = None) -> Slice:
        """Newest first."""
        scope = root.stats.scope
        return Slice(
            list_workflow_runs(await info.context.actor(), scope.workspace_id, scope.values), first, after
        )


@strawberry.type
class OnWorkspace:
    @resolves(list[Workflow])
    @staticmethod
    async def workflows(root: Workspace, info: Info, name: str | None = None) -> list[TrackRecord]:
        """By name: the 500 that ran most, or only the one with this `name`. For people only."""
        return await info.context.read(records_of_workflows, root.id, name)
