from datetime import datetime

import strawberry

from nightdesk.api.graphql.connections import After, First, Slice, connection_of
from nightdesk.api.graphql.context import Info
from nightdesk.api.graphql.features.accounts import User
from nightdesk.api.graphql.features.agents import Agent
from nightdesk.api.graphql.features.common import Entity, InWorkspace, ViewUrl, view_url_of
from nightdesk.api.graphql.features.feedback import Receipt, receipt_of
from nightdesk.api.graphql.features.runs import Run
from nightdesk.api.graphql.fields import described, expose, object_type, resolves
from nightdesk.api.graphql.mutations import Payload, mutation, result
from nightdesk.domain.access.models import User as UserRow
from nightdesk.domain.access.models import Workspace
from nightdesk.domain.issues import models, resolving
from nightdesk.domain.issues.filing import report_issue
from nightdesk.domain.issues.models import IssueKind, IssueSeverity, IssueStatus
from nightdesk.domain.issues.reading import list_issues, list_occurrences
from nightdesk.domain.people.accounts import find_users
from nightdesk.domain.runs.models import Run as RunRow

expose(IssueKind, IssueSeverity, IssueStatus)


@object_type
class Occurrence(Entity):
    """One report of an issue."""

    severity: IssueSeverity = described("How urgent this report said it was.")
    summary: str = described("This report's own summary.")
    detail: str = described("This report's own detail.")
    run_id: strawberry.ID | None = described("The run that it came with.")


@object_type
class Issue(InWorkspace):
    """A problem that needs a person, however often it was reported. An agent sees only its own."""

    reporter: Agent = strawberry.field(
        name="agent",
        description="Who has the problem. For one of the workspace itself, a stand-in named Nightdesk.",
    )
    workspace_id: strawberry.ID = described("The id of its workspace.")
    agent_id: strawberry.ID | None = described("Null for a problem of the workspace itself.")
    cause: str | None = described("What Nightdesk raised it for. Null where an agent filed it.")
    signature: str = described("Equal for the same problem, whichever agent has it.")
    is_regression: bool = described("Whether it came back after it was resolved.")
    opened_at: datetime = described("When it was first reported, or last came back. Lists go by this.")
    last_seen_at: datetime = described("When it was last reported. `createdAt` is when it was first.")
    kind: IssueKind = described("What kind of problem it is.")
    severity: IssueSeverity = described("The highest that it was reported with.")
    status: IssueStatus = described("Whether it is still open.")
    summary: str = described("What is wrong, in one line, as last reported.")
    detail: str = described("What happened, as last reported.")
    run_id: strawberry.ID | None = described("The latest run that reported it.")
    tool_name: str | None = described("The tool that fails.")
    occurrence_count: int = described("How often it was reported.")
    resolved_at: datetime | None = described("Null while it is open.")
    resolution_note: str | None = described("What an operator last said of it.")

    @resolves(Run | None)
    @staticmethod
    async def run(root: models.Issue, info: Info) -> RunRow | None:
        """The latest run that reported it."""
        return await info.context.find(RunRow, root.run_id)

    @resolves(User | None)
    @staticmethod
    async def resolved_by(root: models.Issue, info: Info) -> UserRow | None:
        """Null while it is open, and where Nightdesk resolved it."""
        return await info.context.load(find_users, root.resolved_by_id)

    @resolves(Receipt | None)
    @staticmethod
    async def receipt(root: models.Issue, info: Info) -> object:
        """Null until its agent has been given its present resolution."""
        return await receipt_of(info, root.id, root.updated_at if root.resolved_by_id else None)

    @resolves(connection_of(Occurrence))
    @staticmethod
    def occurrences(root: models.Issue, first: First = None, after: After = None) -> Slice:
        """Each time that it was reported, newest first."""
        return Slice(list_occurrences(root), first, after)

    @resolves(str)
    @staticmethod
    def view_url(root: models.Issue, info: Info) -> ViewUrl:
        """Its page in the app."""
        return view_url_of(root, info, "issues")


@object_type
class IssuePayload(Payload):
    issue = result(Issue, "The issue.")


@object_type
class IssuesPayload(Payload):
    issues = result(list[Issue], "The issues.")


@strawberry.type
class OnWorkspace:
    @resolves(connection_of(Issue))
    @staticmethod
    async def issues(
        root: Workspace,
        info: Info,
        first: First = None,
        after: After = None,
        status: IssueStatus | None = None,
    ) -> Slice:
        """Newest first. Open and resolved alike when no status is given."""
        return Slice(list_issues(await info.context.actor(), root.id, status), first, after)


@strawberry.type
class Query:
    @resolves(Issue | None)
    @staticmethod
    async def issue(info: Info, id: strawberry.ID) -> models.Issue | None:
        """Null where it does not exist or you may not see it."""
        return await info.context.find(models.Issue, id)


@strawberry.type
class Mutation:
    issue_report = mutation(report_issue, IssuePayload)
    issue_resolve = mutation(resolving.resolve_issue, IssuePayload)
    issue_reopen = mutation(resolving.reopen_issue, IssuePayload)
    issues_resolve = mutation(resolving.resolve_issues, IssuesPayload)
    issues_resolve_all = mutation(resolving.resolve_all_issues, IssuesPayload)
    issues_reopen = mutation(resolving.reopen_issues, IssuesPayload)
