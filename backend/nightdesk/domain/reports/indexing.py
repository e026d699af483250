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
    await add_with_texts(uow, {report: text})


async def add_with_texts(uow: Uow, texts: Mapping[Report, str]) -> None:
    """Adds or updates each report's row and its entry."""
    # Worked out first, because a report's row locks the workspace's tallies until the commit.
    entries = [
        await asyncio.to_thread(_entry, report, text) if len(text) > _LONG_TEXT else _entry(report, text)
        for report, text in texts.items()
    ]
    uow.db.add_all(texts)
    await uow.db.flush()
    await (await uow.db.connection()).execute(_WRITE, entries)


def _entry(report: Report, text: str) -> dict[str, Any]:
    names = (attachment["title"] for attachment in report.attachments or ())
    return {
        "report_id": report.id,
        "words": terms_of(" ".join([report.title, report.summary or "", *names, text])),
        "opening": " ".join(_MARKUP.sub(" ", plain(text[:OPENING_CHARACTERS])).split()),
    }
