"""Whether a run that claims success delivered what its routine asks for."""

import asyncio
from collections.abc import AsyncIterator, Iterator, Sequence
from contextlib import suppress
from typing import Any

from markdown_it import MarkdownIt
from sqlalchemy import select

from nightdesk.domain.desk import Uow
from nightdesk.domain.files.reading import files_at, read_page
from nightdesk.domain.files.writing import MAX_INLINE_BYTES
from nightdesk.domain.refusals import NotFound
from nightdesk.domain.reports.models import Report
from nightdesk.domain.reports.standup import metrics_of
from nightdesk.domain.routines.models import Routine
from nightdesk.domain.runs.models import Run, RunAccount
from nightdesk.domain.runs.reading import outputs_of
from nightdesk.domain.slugs import slugify

_REPORTS_READ = 20
_blocks = MarkdownIt("commonmark").disable("inline")


async def shortfall_of(uow: Uow, run: Run, routine: Routine) -> str | None:
    if not (
        routine.requires_report
        or routine.requires_attachment
        or routine.required_sections
        or routine.metric_bounds
    ):
        return None
    own = select(Report).filter_by(run_id=run.id, automatic=False).order_by(Report.created_at.desc())
    reports = (await uow.db.scalars(own.limit(_REPORTS_READ))).all()
    if routine.requires_report and not reports:
        return "it submitted no report"

    faults = []
    if routine.requires_attachment and not any(report.attachments for report in reports):
        faults.append("it has no attachment")
    if missing := list(routine.required_sections):
        async for text in _texts(uow, run, reports):
            found = await asyncio.to_thread(sections_of, text)
            missing = [name for name in missing if (slugify(name) or name) not in found]
        faults += [f"the section “{name}” is missing or empty" for name in missing]
    metrics = metrics_of(run)
    for report in reversed(reports):
        metrics |= report.metrics
    faults += [
        fault
        for bound in routine.metric_bounds
        for fault in _out_of_bounds(bound, metrics.get(bound["name"]))
    ]
    return "; ".join(faults) or None


def sections_of(markdown: str) -> set[str]:
    """The headings that have something under them, without their letter case and punctuation."""
    filled: set[str] = set()
    above: dict[str, str] = {}
    tokens = _blocks.parse(markdown.lstrip("\ufeff"))
    for place, token in enumerate(tokens):
        if token.type == "heading_open":
            title = tokens[place + 1].content
            above = {tag: name for tag, name in above.items() if tag < token.tag} | {
                token.tag: slugify(title) or title
            }
        elif token.content.strip() and not (place and tokens[place - 1].type == "heading_open"):
            filled.update(above.values())
    return filled


async def _texts(uow: Uow, run: Run, reports: Sequence[Report]) -> AsyncIterator[str]:
    for file in await files_at(uow, run.workspace_id, [report.file_path for report in reports]):
        # A lost file has no sections, and must not keep the other runs of this review from their reports.
        with suppress(NotFound):
            yield (await read_page(uow.desk, file, limit=MAX_INLINE_BYTES)).content or ""
    if not reports:
        account = await uow.db.get(RunAccount, run.id)
        yield (account and account.result) or (await outputs_of(uow, [run.id])).get(run.id, "")


def _out_of_bounds(bound: dict[str, Any], value: object) -> Iterator[str]:
    name, least, most = bound["name"], bound["min"], bound["max"]
    if value is None:
        yield f"it gives no {name}"
    elif not isinstance(value, int | float) or isinstance(value, bool):
        yield f"{name} is not a number"
    elif least is not None and value < least:
        yield f"{name} is {value}, below {least:.15g}"
    elif most is not None and value > most:
        yield f"{name} is {value}, above {most:.15g}"
