from datetime import datetime
from typing import Annotated, Any

import strawberry
from strawberry.scalars import JSON

from nightdesk.api.graphql.connections import After, First, Slice, connection_of
from nightdesk.api.graphql.context import Info
from nightdesk.api.graphql.features.accounts import User
from nightdesk.api.graphql.features.agents import Agent
from nightdesk.api.graphql.features.common import InWorkspace, view_url_of
from nightdesk.api.graphql.features.runs import Run
from nightdesk.api.graphql.fields import described, expose, object_type, resolves
from nightdesk.api.graphql.inputs import input_type, values_of
from nightdesk.api.graphql.mutations import Payload, mutation, result
from nightdesk.domain.access.links import file_path
from nightdesk.domain.access.models import User as UserRow
from nightdesk.domain.access.models import Workspace
from nightdesk.domain.people.accounts import find_users
from nightdesk.domain.periods import Period
from nightdesk.domain.reports import models
from nightdesk.domain.reports.grading import grade_report
from nightdesk.domain.reports.models import ReportStatus, ReportType
from nightdesk.domain.reports.reading import ReportFilter, content_of, list_reports
from nightdesk.domain.reports.submitting import submit_report
from nightdesk.domain.runs.models import Run as RunRow

expose(ReportType, ReportStatus, Period)


@object_type
class Report(InWorkspace):
    """What an agent did."""

    agent: Agent = described("Whose report it is.")
    type: ReportType = described("What kind of report it is.")
    status: ReportStatus = described("Whether a person needs to act.")
    title: str = described("What it is about.")
    summary: str | None = described("One line: the agent's own, or the start of the content.")
    file_path: str = described("Where its file is in the workspace.")
    file_size: float = described("Its file's size in bytes.")
    metrics: JSON = described("The agent's figures by name.")
    automatic: bool = described("Written by Nightdesk for a run that submitted none.")
    grade: int | None = described("From 1 to 5. Null until it is graded.")
    grade_notes: str | None = described("What the grader said.")
    graded_at: datetime | None = described("When it was last graded.")

    @resolves(Run | None)
    @staticmethod
    async def run(root: models.Report, info: Info) -> RunRow | None:
        """The run that it belongs to. Null for another agent's."""
        return await info.context.find(RunRow, root.run_id)

    @resolves(User | None)
    @staticmethod
    async def graded_by(root: models.Report, info: Info) -> UserRow | None:
        """Who last graded it."""
        return await info.context.load(find_users, root.graded_by_id)

    @resolves(str | None)
    @staticmethod
    async def content(root: models.Report, info: Info) -> str | None:
        """Its file's text."""
        info.context.spend_content(root.file_size)
        return await content_of(info.context.desk, root)

    @resolves(str | None)
    @staticmethod
    async def download_url(root: models.Report, info: Info) -> str | None:
        """A path on this server."""
        return file_path((await info.context.actor()).organisation_id, root.workspace_id, root.file_path)

    @resolves(str)
    @staticmethod
    async def view_url(root: models.Report, info: Info) -> str | None:
        """Its page in the app."""
        return await view_url_of(root, info, "reports")


@object_type
class ReportPayload(Payload):
    report = result(Report, "The report.")


@strawberry.type
class OnWorkspace:
    @resolves(connection_of(Report))
    @staticmethod
    async def reports(
        root: Workspace,
        info: Info,
        first: First = None,
        after: After = None,
        filter: Annotated[Any, strawberry.argument(graphql_type=input_type(ReportFilter) | None)] = None,
    ) -> Slice:
        """Newest first."""
        chosen = ReportFilter.parse(values_of(filter) or {})
        return Slice(list_reports(await info.context.actor(), root.id, chosen), first, after)


@strawberry.type
class Query:
    @resolves(Report | None)
    @staticmethod
    async def report(info: Info, id: strawberry.ID) -> models.Report | None:
        """Null where it does not exist or you may not see it."""
        return await info.context.find(models.Report, id)


@strawberry.type
class Mutation:
    report_submit = mutation(submit_report, ReportPayload)
    report_grade = mutation(grade_report, ReportPayload)
