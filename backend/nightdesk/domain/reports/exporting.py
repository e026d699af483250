"""A filtered list of reports as CSV or JSON, of any length."""

import csv
import io
import json
from collections.abc import AsyncGenerator, Iterable
from typing import Any

from nightdesk.domain.desk import Desk
from nightdesk.domain.paging import MAX_PAGE_SIZE, Listing
from nightdesk.domain.reports.models import Report

_COLUMNS = [
    "id",
    "created_at",
    "agent",
    "type",
    "status",
    "title",
    "summary",
    "automatic",
    "grade",
    "grade_notes",
    "graded_at",
    "file_path",
    "file_type",
    "file_size",
    "attachments",
    "metrics",
]
_FORMULA_SIGNS = ("=", "+", "-", "@", "＝", "＋", "－", "＠")


async def as_csv(desk: Desk, reports: Listing[Report]) -> AsyncGenerator[str]:
    # Without the mark, Excel does not read the file as UTF-8.
    yield "\ufeff" + _lines([_COLUMNS])
    async for records in _pages(desk, reports):
        yield _lines(map(_cell, record.values()) for record in records)


async def as_json(desk: Desk, reports: Listing[Report]) -> AsyncGenerator[str]:
    separator = "\n"
    yield "["
    async for records in _pages(desk, reports):
        yield separator + ",\n".join(json.dumps(record, ensure_ascii=False) for record in records)
        separator = ",\n"
    yield "\n]\n"


async def _pages(desk: Desk, reports: Listing[Report]) -> AsyncGenerator[list[dict[str, Any]]]:
    cursor = None
    while True:
        async with desk.read() as uow:
            page = await reports.page(uow, MAX_PAGE_SIZE, cursor)
        if page.nodes:
            yield [_record(report) for report in page.nodes]
        if not page.has_next_page:
            return
        cursor = page.end_cursor


def _record(report: Report) -> dict[str, Any]:
    spelt = {
        "created_at": report.created_at.isoformat(),
        "graded_at": report.graded_at and report.graded_at.isoformat(),
        "agent": report.agent.name,
        "attachments": [attachment["file_path"] for attachment in report.attachments],
    }
    return {column: spelt[column] if column in spelt else getattr(report, column) for column in _COLUMNS}


def _cell(value: Any) -> Any:
    if isinstance(value, dict | list | bool):
        return json.dumps(value, ensure_ascii=False)
    if isinstance(value, str) and (
        value.lstrip().startswith(_FORMULA_SIGNS) or value.startswith(("\t", "\r"))
    ):
        return f"'{value}"
    return value


def _lines(rows: Iterable[Iterable[Any]]) -> str:
    text = io.StringIO()
    # All text is quoted, so that a spreadsheet which splits on semicolons finds no formula within a cell.
    csv.writer(text, quoting=csv.QUOTE_NONNUMERIC).writerows(rows)
    return text.getvalue()
