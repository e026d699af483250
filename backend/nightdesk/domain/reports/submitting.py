from datetime import datetime
from typing import Annotated
from zoneinfo import ZoneInfo

from pydantic import AfterValidator, BeforeValidator, Field

from nightdesk.domain.access.rights import Actor, fetch
from nightdesk.domain.agents.idempotency import Idempotent, earlier_result
from nightdesk.domain.agents.models import Agent
from nightdesk.domain.desk import Subject, Uow
from nightdesk.domain.files.kinds import FileType, extension_of, kind_of
from nightdesk.domain.files.paths import WorkspacePath, folder_of
from nightdesk.domain.files.quota import charge
from nightdesk.domain.files.reading import read_page
from nightdesk.domain.files.storing import claim_free_path, store_markdown
from nightdesk.domain.files.writing import MAX_INLINE_BYTES, inline_limit
from nightdesk.domain.inputs import JsonObject, Text, encodable
from nightdesk.domain.reports.alerting import alert_to_report
from nightdesk.domain.reports.attaching import MAX_ATTACHMENTS, AttachmentInput, attach, free_folder, take
from nightdesk.domain.reports.indexing import add_with_text
from nightdesk.domain.reports.models import Report, ReportStatus, ReportType
from nightdesk.domain.reports.summaries import summary_of
from nightdesk.domain.runs.joining import InRun, agent_and_run
from nightdesk.domain.runs.lifecycle import add_run
from nightdesk.domain.runs.models import RunStatus
from nightdesk.domain.slugs import slugify
from nightdesk.infra.ids import new_id
from nightdesk.infra.redaction import redact


def _inline(content: str) -> str:
    # Not `Text`: this goes to a file, which can hold NUL.
    if (size := len(content.encode())) > MAX_INLINE_BYTES:
        raise ValueError(inline_limit(size))
    if not content.strip():
        raise ValueError("is required, and must not be blank")
    return redact(content)


class _Submission(InRun, Idempotent):
    title: Annotated[str, Text(255)]
    """A few words that say what this is about."""
    type: ReportType = Field(validation_alias="report_type")
    """standup: a routine's output. research: findings in depth. incident: something went wrong.
    summary: a roll-up. delivery: finished work. audit: a compliance or security review."""
    status: ReportStatus
    """ok: all is well. warning: a person should look. critical: a person must act now. info: no verdict."""
    summary: Annotated[str, Text(500, blank=True)] | None = None
    """One line for lists. By default, the content's first paragraph."""
    metrics: JsonObject = {}
    """Figures by name, such as {"errors_found": 2}."""
    attachments: Annotated[list[AttachmentInput], Field(max_length=MAX_ATTACHMENTS)] = []
    """Up to 100 files that you wrote first. Markdown can show one by its name, as in ![](chart.png)."""


class ReportSubmitInput(_Submission):
    content: Annotated[str, BeforeValidator(encodable), AfterValidator(_inline)]
    """The report itself, in Markdown; at most 10 MB."""


class ReportSubmitFileInput(_Submission):
    file_path: WorkspacePath
    """The report itself: a file of any type and size that you wrote and have not yet submitted."""


async def submit_report(uow: Uow, actor: Actor, input: ReportSubmitInput) -> Report:
    """Stores a report. One that comes with no run records a finished run of its own."""
    return await _submit(uow, actor, input)


async def submit_file(uow: Uow, actor: Actor, input: ReportSubmitFileInput) -> Report:
    """Like `reportSubmit`, for a report that is a file which was sent first, with PUT /files/{path}."""
    return await _submit(uow, actor, input)


async def _submit(uow: Uow, actor: Actor, input: ReportSubmitInput | ReportSubmitFileInput) -> Report:
    agent, run = await agent_and_run(uow, actor, input)
    workspace_id, report_id = agent.workspace_id, new_id("rep")
    if earlier_id := await earlier_result(uow, agent.id, "report_submit", input, report_id):
        return await fetch(uow, actor, Report, earlier_id)

    stem = stem_of(agent, uow.now, input.title)
    if isinstance(input, ReportSubmitFileInput):
        [file] = await take(uow, agent, [input.file_path], "file_path")
    if input.attachments:
        others = await take(uow, agent, [each.file_path for each in input.attachments], "attachments")
        folder = await free_folder(uow, workspace_id, stem)
        stem = f"{folder}/report"
    if isinstance(input, ReportSubmitFileInput):
        file.report_id = report_id
        await claim_free_path(uow, file, stem, extension_of(file.path))
        text = (await read_page(uow.desk, file, limit=MAX_INLINE_BYTES)).content or ""
    else:
        text = input.content
        file = await store_markdown(uow, workspace_id, report_id, stem, text.encode())
    attachments = await attach(uow, report_id, folder, others, input.attachments) if input.attachments else []

    run = run or await add_run(uow, agent, RunStatus.SUCCEEDED, uow.now, finished_at=uow.now)
    file_type = kind_of(file.path).type
    is_prose = file_type in (FileType.MARKDOWN, FileType.TEXT)
    report = Report(
        **input.model_dump(include={"title", "type", "status", "metrics"}),
        id=report_id,
        created_at=uow.now,
        workspace_id=workspace_id,
        agent=agent,
        run_id=run.id,
        summary=input.summary or (summary_of(text) if is_prose else None),
        file_path=file.path,
        file_size=file.size,
        file_type=file_type,
        attachments=attachments,
        automatic=False,
    )
    uow.changed(Subject.REPORTS, workspace_id)
    await alert_to_report(uow, report)
    # Last, because these two lock the workspace's totals until the commit.
    await add_with_text(uow, report, text)
    if isinstance(input, ReportSubmitInput):
        await charge(uow, file)
    return report


def stem_of(agent: Agent, time: datetime, title: str) -> str:
    local = time.astimezone(ZoneInfo(agent.timezone))
    return f"{folder_of(agent)}/{local:%Y-%m-%d_%H%M}_{slugify(title) or 'report'}"
