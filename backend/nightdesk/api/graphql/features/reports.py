from datetime import datetime
from types import SimpleNamespace
from typing import Annotated, Any

import strawberry
from strawberry.scalars import JSON

from nightdesk.api.graphql.connections import After, First, Slice, connection_of
from nightdesk.api.graphql.context import Info
from nightdesk.api.graphql.features.accounts import User
from nightdesk.api.graphql.features.agents import Agent
from nightdesk.api.graphql.features.common import InWorkspace, ViewUrl, view_url_of
from nightdesk.api.graphql.features.feedback import Receipt, receipt_of
from nightdesk.api.graphql.features.runs import Run
from nightdesk.api.graphql.fields import described, expose, later, object_type, resolves
from nightdesk.api.graphql.inputs import input_type, values_of
from nightdesk.api.graphql.mutations import DeletePayload, Payload, mutation, result
from nightdesk.domain.access.links import file_path
from nightdesk.domain.access.models import User as UserRow
from nightdesk.domain.access.models import Workspace
from nightdesk.domain.files.kinds import FileType, kind_of
from nightdesk.domain.files.reading import read_page
from nightdesk.domain.files.writing import MAX_INLINE_BYTES
from nightdesk.domain.people.accounts import find_users
from nightdesk.domain.periods import Period
from nightdesk.domain.reports import models, reading, searching
from nightdesk.domain.reports.filtering import ReportFilter
from nightdesk.domain.reports.grading import clear_grade, grade_report, grade_reports
from nightdesk.domain.reports.listing import list_reports
from nightdesk.domain.reports.models import FileState, ReportStatus, ReportType
from nightdesk.domain.reports.retention import purge_report
from nightdesk.domain.reports.submitting import submit_file, submit_report
from nightdesk.domain.runs.models import Run as RunRow

expose(ReportType, ReportStatus, FileState, FileType, Period)

# Room for 10 MB that grew as its credentials were replaced.
_MAX_CONTENT_BYTES = 2 * MAX_INLINE_BYTES


@object_type
class Attachment:
    """A file that came with a report."""

    title: str = described("What the agent calls it.")
    file_path: str = described("Where it is, in its report's folder.")
    written_as: str = described("Its path before it was submitted, by which the report's text may name it.")
    file_type: FileType = described("What kind of file it is.")
    file_size: float = described("In bytes.")
    download_url: str | None = described("A path on this server. Null once retention has deleted it.")


@object_type
class Fragment:
    """A stretch of text."""

    text: str = described("Plain text.")
    is_match: bool = described("Whether the search matched it.")


@object_type
class Highlights:
    """Where a search matches a report."""

    title: list[Fragment] = described("Its title.")
    excerpt: list[Fragment] = described("The words around the first match in its text, else its summary.")


@object_type
class MetricPoint:
    """A metric's value in one report."""

    report_id: strawberry.ID = described("The report.")
    at: datetime = described("When the report came.")
    value: float = described("The value.")


@object_type
class MetricHistory:
    """One numeric metric, over the agent's reports of one type."""

    name: str = described("The metric's name.")
    points: list[MetricPoint] = described("Up to 30, oldest first, ending at this report.")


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
    file_type: FileType = described("What kind of file it is.")
    file_state: FileState = described("Whether retention has archived or deleted its files.")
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

    @resolves(Receipt | None)
    @staticmethod
    async def grade_receipt(root: models.Report, info: Info) -> object:
        """Null until its agent has been given its present grade."""
        return await receipt_of(info, root.id, root.graded_at)

    @resolves(str | None)
    @staticmethod
    async def content(root: models.Report, info: Info) -> str | None:
        """Its file's text. Null for a file that is not text, is over 20 MB, or that retention deleted."""
        file = await info.context.load(reading.files_of_reports, root.id, by="report_id")
        if file is None or file.encoding is None or file.size > _MAX_CONTENT_BYTES:
            return None
        info.context.spend_content(file.size)
        return (await read_page(info.context.desk, file, limit=_MAX_CONTENT_BYTES)).content

    @resolves(str | None)
    @staticmethod
    async def download_url(root: models.Report, info: Info) -> str | None:
        """A path on this server. Null once retention has deleted the file."""
        return await _download_url(root, info, root.file_path)

    @resolves(list[Attachment])
    @staticmethod
    async def attachments(root: models.Report, info: Info) -> list[SimpleNamespace]:
        """In the order that the agent gave."""
        return [
            SimpleNamespace(
                **attachment,
                file_type=kind_of(attachment["file_path"]).type,
                download_url=await _download_url(root, info, attachment["file_path"]),
            )
            for attachment in root.attachments
        ]

    @resolves(Highlights)
    @staticmethod
    async def highlights(root: models.Report, info: Info, search: str) -> searching.Highlights:
        """Its title and an excerpt, with the words of `search` marked."""
        query = ReportFilter.parse({"search": search}).search or ""
        entry = await info.context.load(searching.find_openings, root.id, by="report_id")
        return searching.highlights(query, root, entry.opening if entry else "")

    @resolves(later("Report", "reports", optional=True))
    @staticmethod
    async def previous(root: models.Report, info: Info) -> models.Report | None:
        """The agent's report of this type before it. Automatic reports are a series of their own."""
        earlier = await info.context.load(reading.earlier_reports, root.id, by="later_id")
        return await info.context.find(models.Report, earlier and earlier.id)

    @resolves(list[MetricHistory])
    @staticmethod
    async def metric_history(root: models.Report, info: Info) -> list[reading.MetricHistory]:
        """Each of its numeric metrics, over that series."""
        earlier = await info.context.load_all(reading.earlier_reports, "later_id", root.id)
        return reading.metric_histories(root, earlier)

    @resolves(str)
    @staticmethod
    def view_url(root: models.Report, info: Info) -> ViewUrl:
        """Its page in the app."""
        return view_url_of(root, info, "reports")


async def _download_url(report: models.Report, info: Info, path: str) -> str | None:
    if report.file_state is FileState.DELETED:
        return None
    return file_path((await info.context.actor()).organisation_id, report.workspace_id, path)


@object_type
class ReportPayload(Payload):
    report = result(Report, "The report.")


@object_type
class ReportsPayload(Payload):
    reports = result(list[Report], "The reports.")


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
        """Newest first. Under a search, `totalCount` stops at 1,001."""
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
    report_submit_file = mutation(submit_file, ReportPayload)
    report_grade = mutation(grade_report, ReportPayload)
    report_grade_many = mutation(grade_reports, ReportsPayload)
    report_grade_clear = mutation(clear_grade, ReportPayload)
    report_purge = mutation(purge_report, DeletePayload)
