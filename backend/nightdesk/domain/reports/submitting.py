from datetime import datetime
from typing import Annotated
from zoneinfo import ZoneInfo

from pydantic import AfterValidator, BeforeValidator, Field

from nightdesk.domain.access.rights import Actor, fetch
from nightdesk.domain.agents.idempotency import Idempotent, earlier_result
from nightdesk.domain.agents.models import Agent
from nightdesk.domain.desk import Subject, Uow
from nightdesk.domain.files.storing import store_new
from nightdesk.domain.inputs import JsonObject, Text, encodable
from nightdesk.domain.reports.models import Report, ReportStatus, ReportType
from nightdesk.domain.reports.summaries import summary_of
from nightdesk.domain.runs.joining import InRun, agent_and_run
from nightdesk.domain.runs.lifecycle import add_run
from nightdesk.domain.runs.models import RunStatus
from nightdesk.domain.slugs import slugify
from nightdesk.infra.ids import new_id
from nightdesk.infra.redaction import redact

MAX_CONTENT_BYTES = 10 * 1024 * 1024


def _inline(content: str) -> str:
    # Not `Text`: this goes to a file, which can hold NUL.
    if (size := len(content.encode())) > MAX_CONTENT_BYTES:
        raise ValueError(f"must be at most {MAX_CONTENT_BYTES} bytes (10 MB), and has {size}")
    if not content.strip():
        raise ValueError("is required, and must not be blank")
    return redact(content)


class ReportSubmitInput(InRun, Idempotent):
    title: Annotated[str, Text(255)]
    """A few words that say what this is about."""
    content: Annotated[str, BeforeValidator(encodable), AfterValidator(_inline)]
    """The report itself, in Markdown; at most 10 MB."""
    type: ReportType = Field(validation_alias="report_type")
    """standup: a routine's output. research: findings in depth. incident: something went wrong.
    summary: a roll-up. delivery: finished work. audit: a compliance or security review."""
    status: ReportStatus
    """ok: all is well. warning: a person should look. critical: a person must act now. info: no verdict."""
    summary: Annotated[str, Text(500, blank=True)] | None = None
    """One line for lists. By default, the content's first paragraph."""
    metrics: JsonObject = {}
    """Figures by name, such as {"errors_found": 2}."""


async def submit_report(uow: Uow, actor: Actor, input: ReportSubmitInput) -> Report:
    """Stores a report. One that comes with no run records a finished run of its own."""
    agent, run = await agent_and_run(uow, actor, input)
    report_id = new_id("rep")
    if earlier_id := await earlier_result(uow, agent.id, "report_submit", input, report_id):
        return await fetch(uow, actor, Report, earlier_id)
    run = run or await add_run(uow, agent, RunStatus.SUCCEEDED, uow.now, finished_at=uow.now)

    content = input.content.encode()
    report = Report(
        **input.model_dump(include={"title", "type", "status", "metrics"}),
        id=report_id,
        created_at=uow.now,
        workspace_id=agent.workspace_id,
        agent=agent,
        run_id=run.id,
        summary=input.summary or summary_of(input.content),
        file_path=await store_new(
            uow, agent.workspace_id, stem_of(agent, uow.now, input.title), "md", content
        ),
        file_size=len(content),
        automatic=False,
    )
    uow.db.add(report)
    uow.changed(Subject.REPORTS, agent.workspace_id)
    return report


def stem_of(agent: Agent, time: datetime, title: str) -> str:
    local = time.astimezone(ZoneInfo(agent.timezone))
    return f"reports/{agent.handle}/{local:%Y-%m-%d_%H%M}_{slugify(title) or 'report'}"
