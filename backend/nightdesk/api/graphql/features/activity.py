"""Views over many reports: statistics, the feed and the digest."""

from datetime import datetime
from types import SimpleNamespace

import strawberry

from nightdesk.api.graphql.connections import After, First, Slice, connection_of
from nightdesk.api.graphql.context import Info
from nightdesk.api.graphql.features.issues import Issue
from nightdesk.api.graphql.features.reports import Report
from nightdesk.api.graphql.features.runs import Run
from nightdesk.api.graphql.fields import described, expose, later, object_type, resolves
from nightdesk.api.graphql.mutations import Payload, mutation, result
from nightdesk.domain.access.models import Workspace
from nightdesk.domain.activity.digest import Digest as DigestView
from nightdesk.domain.activity.digest import note_look, read_digest
from nightdesk.domain.activity.feed import FeedKind, list_feed
from nightdesk.domain.periods import Period
from nightdesk.domain.reports import statistics
from nightdesk.domain.reports.filtering import ReportFilter
from nightdesk.domain.reports.models import ReportStatus, ReportType

expose(FeedKind)


@object_type
class ReportTypeCount:
    """How many reports are of one type."""

    type: ReportType = described("The type.")
    count: int = described("How many.")


@object_type
class ReportStatusCount:
    """How many reports have one status."""

    status: ReportStatus = described("The status.")
    count: int = described("How many.")


@object_type
class GradeWeek:
    """The grades of the reports that came in one week."""

    start: datetime = described("Its Monday's midnight, in UTC.")
    graded_count: int = described("How many of its reports have a grade.")
    average_grade: float | None = described("Null where none has.")


@object_type
class ReportStats:
    """Figures over the reports of a period. Those whose files retention deleted still count."""

    total: int = described("How many there are.")
    ungraded_count: int = described("How many wait for a grade. Automatic reports do not.")
    average_grade: float | None = described("Null where none has a grade.")

    @resolves(list[ReportTypeCount])
    @staticmethod
    def by_type(root: statistics.Stats) -> list[SimpleNamespace]:
        """Every type, with its count."""
        return [SimpleNamespace(type=type, count=root.types[type]) for type in ReportType]

    @resolves(list[ReportStatusCount])
    @staticmethod
    def by_status(root: statistics.Stats) -> list[SimpleNamespace]:
        """Every status, with its count."""
        return [SimpleNamespace(status=status, count=root.statuses[status]) for status in ReportStatus]

    @resolves(float | None)
    @staticmethod
    async def share_graded_within_day(root: statistics.Stats, info: Info) -> float | None:
        """From 0 to 1: of the reports that agents wrote, those first graded within 24 hours. One that is
        ungraded and younger than that does not count yet. Null where none counts."""
        return await info.context.read(statistics.share_graded_within_a_day, root)

    @resolves(list[GradeWeek])
    @staticmethod
    async def grade_trend(root: statistics.Stats, info: Info) -> list[statistics.GradeWeek]:
        """The last 12 weeks, whatever the period, oldest first."""
        return await info.context.read(statistics.grade_trend, root)


@object_type
class StandupSummary:
    """An agent's last seven days."""

    reports: ReportStats = described("Its reports.")
    run_count: int = described("How often it ran. Missed and skipped runs do not count.")
    cost_usd: float | None = described("The sum over the runs whose cost is known. Null where none's is.")
    unpriced_run_count: int = described("How many runs have no known cost.")
    tokens_per_run: float | None = described("Input and output, over the runs that state any. Else null.")


@object_type
class FeedEntry:
    """A report, a run or an issue. The other two are null."""

    id: strawberry.ID = described("The id of what it stands for.")
    created_at: datetime = described("When the report came, the run started or the issue opened.")
    kind: FeedKind = described("Which of the three it is.")
    report: Report | None = described("The report.")
    run: Run | None = described("The run.")
    issue: Issue | None = described("The issue.")


@object_type
class QuietAgent:
    """One agent's ok and info reports, folded."""

    latest: Report = described("The newest of them.")
    count: int = described("How many there are.")


@object_type
class Digest:
    """What happened since you last looked: at first the last 24 hours, and at most 30 days."""

    since: datetime = described("Where it starts.")
    until: datetime = described("When it was read.")
    exceptions: list[Report] = described("Up to 100 reports: the critical ones, then the warnings.")
    exception_count: int = described("How many such reports there are.")
    failed_runs: list[Run] = described("Up to 100 failed, timed out or missed runs with no such report.")
    failed_run_count: int = described("How many such runs there are.")
    quiet: list[QuietAgent] = described("The other reports, by agent, the latest first.")


@object_type
class DigestPayload(Payload):
    workspace = result(later("Workspace", "workspaces"), "The workspace.")


@strawberry.type
class OnWorkspace:
    @resolves(ReportStats)
    @staticmethod
    async def report_stats(
        root: Workspace, info: Info, period: Period | None = None, agent_id: strawberry.ID | None = None
    ) -> statistics.Stats:
        """Over all time and all agents, unless a period or an agent is given."""
        chosen = ReportFilter.parse({"period": period, "agent_id": agent_id})
        return await info.context.read(statistics.report_stats, root.id, chosen)

    @resolves(StandupSummary)
    @staticmethod
    async def standup_summary(
        root: Workspace, info: Info, agent_id: strawberry.ID
    ) -> statistics.StandupSummary:
        """One agent's last seven days. For people only."""
        return await info.context.read(statistics.standup_summary, root.id, agent_id)

    @resolves(connection_of(FeedEntry))
    @staticmethod
    async def feed(
        root: Workspace, info: Info, first: First = None, after: After = None, kind: FeedKind | None = None
    ) -> Slice:
        """Reports, runs and issues on one timeline, newest first."""
        return Slice(list_feed(await info.context.actor(), root.id, kind), first, after)

    @resolves(Digest)
    @staticmethod
    async def digest(root: Workspace, info: Info) -> DigestView:
        """What happened since you last looked. For people only."""
        return await info.context.read(read_digest, root.id)


@strawberry.type
class Mutation:
    digest_look = mutation(note_look, DigestPayload)
