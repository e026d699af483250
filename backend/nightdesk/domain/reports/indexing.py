"""A report's search entry, written in the transaction that stores it."""

import asyncio
import re
from collections.abc import Mapping
from typing import Any

from sqlalchemy import ARRAY, Text, bindparam, func
from sqlalchemy.dialects.postgresql import insert

from nightdesk.domain.desk import Uow
from nightdesk.domain.reports.models import Report, ReportText
from nightdesk.domain.reports.terms import terms_of
from nightdesk.infra.terminal import plain

OPENING_CHARACTERS = 16_000
_LONG_TEXT = 50_000
# The bars and rules of tables, and the signs of headings, code and bold, say nothing in an excerpt.
_MARKUP = re.compile(r"[|`]+|\*\*|-{3,}|^#{1,6} ", re.MULTILINE)

_NEW = insert(ReportText).values(terms=func.array_to_tsvector(bindparam("words", type_=ARRAY(Text))))
_WRITE = _NEW.on_conflict_do_update(
    index_elements=[ReportText.report_id],
    set_={"terms": _NEW.excluded.terms, "opening": _NEW.excluded.opening},
)


async def add_with_text(uow: Uow, report: Report, text: str) -> None:
    entries = await _entries({report: text})
    uow.db.add(report)
    await _write(uow, entries)


async def add_with_texts(uow: Uow, texts: Mapping[Report, str]) -> None:
    """Adds or updates each report's row and its entry. The session does not come to hold the new ones."""
    entries = await _entries(texts)
    await uow.insert_all(Report, [vars(report) for report in texts if report not in uow.db])
    await _write(uow, entries)


async def _entries(texts: Mapping[Report, str]) -> list[dict[str, Any]]:
    """Worked out first, because a report's row locks the workspace's tallies until the commit."""
    return [
        await asyncio.to_thread(_entry, report, text) if len(text) > _LONG_TEXT else _entry(report, text)
        for report, text in texts.items()
    ]


async def _write(uow: Uow, entries: list[dict[str, Any]]) -> None:
    await uow.db.flush()
    await (await uow.db.connection()).execute(_WRITE, entries)


def _entry(report: Report, text: str) -> dict[str, Any]:
    names = (attachment["title"] for attachment in report.attachments or ())
    return {
        "report_id": report.id,
        "words": terms_of(" ".join([report.title, report.summary or "", *names, text])),
        "opening": " ".join(_MARKUP.sub(" ", plain(text[:OPENING_CHARACTERS])).split()),
    }
