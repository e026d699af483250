"""Records written out for a model to read: for the coach, and for Copy as prompt."""

import re
from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum, auto

from sqlalchemy import select

from nightdesk.domain.access.rights import Actor
from nightdesk.domain.desk import Uow
from nightdesk.domain.files.reading import read_page
from nightdesk.domain.health.facts import facts_of
from nightdesk.domain.issues.models import Issue
from nightdesk.domain.items.models import Item
from nightdesk.domain.reports.models import Report
from nightdesk.domain.reports.reading import files_of_reports, reports_of_runs
from nightdesk.domain.runs.models import Run, RunAccount, Step
from nightdesk.domain.studio.sources import source_of
from nightdesk.domain.verdicts.reading import latest_verdicts, with_words

PAGE_CHARACTERS = 30_000
STEPS_A_PAGE = 20
_OF_A_STEP = 700


class ExhibitKind(StrEnum):
    """What the coach read."""

    ITEM = auto()
    RUN = auto()
    REPORT = auto()
    ISSUE = auto()


@dataclass(frozen=True)
class Exhibit:
    kind: ExhibitKind
    id: str
    label: str
    text: str


def issue_exhibit(issue: Issue) -> Exhibit:
    facts = _fields(
        summary=issue.summary,
        agent=issue.reporter.name,
        kind=issue.kind,
        severity=issue.severity,
        status=issue.status,
        tool=issue.tool_name,
        times_reported=issue.occurrence_count,
        last_reported=issue.last_seen_at,
        run=issue.run_id,
        resolution=issue.resolution_note,
        detail=issue.detail,
    )
    return Exhibit(ExhibitKind.ISSUE, issue.id, issue.summary, f"## Issue {issue.id}\n{fenced(facts)}")


async def run_exhibit(uow: Uow, actor: Actor, run: Run, from_step: int | None = None) -> Exhibit:
    """Without `from_step`, the steps around its last failed one, or else its end."""
    steps = select(Step).filter_by(run_id=run.id)
    if from_step is None:
        failed = await uow.db.scalar(steps.filter_by(failed=True).order_by(Step.seq.desc()).limit(1))
        last = min(failed.seq + 3, run.step_count) if failed else run.step_count
        from_step = last - STEPS_A_PAGE + 1
    shown = (
        await uow.db.scalars(steps.where(Step.seq >= from_step).order_by(Step.seq).limit(STEPS_A_PAGE))
    ).all()
    account = await uow.db.get(RunAccount, run.id)
    facts = _fields(
        agent=run.agent.name,
        workflow=run.workflow,
        worker=run.worker,
        status=run.status,
        started=run.started_at,
        duration_ms=run.duration_ms,
        model=run.model,
        cost_usd=run.cost_usd,
        exit_code=run.exit_code,
        failed_step=run.failed_step,
        error=run.error and clipped(run.error, 2000),
        result=account and account.result and clipped(account.result, 2000),
        reports=", ".join(report.id for report in await reports_of_runs(uow, actor, [run.id])),
        steps=f"{run.step_count}, of which {len(shown)} follow",
    )
    transcript = "\n\n".join([facts, *map(_step, shown)])
    return Exhibit(ExhibitKind.RUN, run.id, run_label(run), f"## Run {run.id}\n{fenced(transcript)}")


def run_label(run: Run) -> str:
    return f"{run.agent.name}, {_minute(run.started_at)}: {run.status.replace('_', ' ')}"


async def report_exhibit(uow: Uow, actor: Actor, report: Report) -> Exhibit:
    content = None
    for file in await files_of_reports(uow, actor, [report.id]):
        if file.encoding:
            content = (await read_page(uow.desk, file, limit=PAGE_CHARACTERS)).content
    facts = _fields(
        title=report.title,
        agent=report.agent.name,
        status=report.status,
        submitted=report.created_at,
        run=report.run_id,
        grade=report.grade and f"{report.grade} of 5",
        graders_note=report.grade_notes,
        summary=report.summary,
        size_in_bytes=report.file_size,
        start_of_content=content and f"\n{content}",
    )
    return Exhibit(ExhibitKind.REPORT, report.id, report.title, f"## Report {report.id}\n{fenced(facts)}")


async def item_exhibit(uow: Uow, item: Item, offset: int = 0) -> Exhibit:
    facts, source = (await facts_of(uow, [item]))[item.id], await source_of(uow, item)
    runs, reviews = facts.runs, facts.reviews
    about = _fields(
        name=item.name,
        path=item.path,
        part_of_the_file=item.part,
        read_by=item.tool,
        runs_in_30_days=runs and f"{runs.count}, of which {runs.failed} failed",
        step_that_fails_most=runs and runs.most_failed_step,
        average_grade_of_5=reviews and reviews.average_grade and round(reviews.average_grade, 1),
        open_issues=reviews and reviews.open_issue_count,
        scanner_findings="".join(
            f"\n- line {each['line']}, {each['severity']}: {each['message']}" for each in item.findings[:20]
        ),
    )
    sections = [f"## {item.kind.capitalize()} {item.id}", fenced(about), *await _verdict_on(uow, item)]
    if source is None:
        sections.append("Its file is gone, or could not be read.")
    else:
        end, size = offset + PAGE_CHARACTERS, len(source.content)
        extent = f", characters {offset} to {min(end, size)} of {size}" if offset or end < size else ""
        sections += f"Its file{extent}:", fenced(source.content[offset:end])
    return Exhibit(ExhibitKind.ITEM, item.id, item.name, "\n".join(sections))


async def _verdict_on(uow: Uow, item: Item) -> list[str]:
    latest = (await latest_verdicts(uow, [item.id])).get(item.id)
    if latest is None:
        return []
    verdict = (await with_words(uow, [latest.id]))[latest.id]
    lines = [f"{each['line']}: {each['score']}. {each['reason']}" for each in verdict.scores]
    lines += (f"Suggested fix: {fix}" for fix in verdict.fixes)
    which = "this" if verdict.version == item.version else "an earlier"
    return [f"The judge gave {which} version {verdict.overall:.1f} of 5:", fenced("\n".join(lines))]


def fenced(text: str) -> str:
    """In a fence that nothing in it can close."""
    fence = "`" * max(3, 1 + max(map(len, re.findall("`+", text)), default=0))
    return "\n".join([fence, text.removesuffix("\n"), fence])


def clipped(text: str, limit: int) -> str:
    """Its start and its end, which is where an error tends to be."""
    if len(text) <= limit:
        return text
    return f"{text[: limit // 2]} [{len(text) - limit} characters left out] {text[-(limit // 2) :]}"


def _step(step: Step) -> str:
    texts = {"input": step.input, "output": step.output}
    body = _fields(
        **{name: text and clipped(text, _OF_A_STEP * (1 + 2 * step.failed)) for name, text in texts.items()}
    )
    return f"Step {step.seq}, {step.kind} {step.name}{' (FAILED)' * step.failed}\n{body}".rstrip()


def _fields(**values: object) -> str:
    """What is unknown is left out."""
    return "\n".join(
        f"{name.replace('_', ' ').capitalize()}: {_minute(value) if isinstance(value, datetime) else value}"
        for name, value in values.items()
        if value is not None and value != ""
    )


def _minute(time: datetime) -> str:
    return f"{time:%Y-%m-%d %H:%M} UTC"
