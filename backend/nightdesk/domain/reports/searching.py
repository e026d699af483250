"""Full-text search, newest first.

A common word fills a page from the newest reports, and a rare one from the index. The planner cannot tell
which a word is and a wrong guess reads every report, so each search tries the first way and then the second.
"""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from math import isqrt
from typing import Any

from sqlalchemy import ColumnElement, Select, Subquery, Text, bindparam, cast, func, select, text
from sqlalchemy.dialects.postgresql import TSQUERY

from nightdesk.domain.access.rights import Actor, visible
from nightdesk.domain.desk import Uow
from nightdesk.domain.reports.models import Report, ReportText
from nightdesk.domain.reports.terms import Fragment, Search

MOST_COUNTED = 1001
_LEAST_WINDOW, _COUNTING_WINDOW = 120, 1200
_WIDENING = 8
_ABOUT_HOW_MANY = text("SELECT reltuples FROM pg_class WHERE oid = 'report_texts'::regclass")

Conditions = Sequence[ColumnElement[bool]]


@dataclass(frozen=True)
class Highlights:
    title: list[Fragment]
    excerpt: list[Fragment]


async def newest_matches(uow: Uow, search: Search, conditions: Conditions, wanted: int) -> Sequence[str]:
    # For a word that fills a page only this far back, the two ways cost the same.
    [(total,)] = await uow.rows(_ABOUT_HOW_MANY)
    window = max(_LEAST_WINDOW, isqrt(wanted * max(0, int(total))) // _WIDENING)
    rows = await uow.rows(_among_newest(search, conditions, window).limit(wanted))
    if len(rows) < wanted <= len(rows) * _WIDENING:
        rows = await uow.rows(_among_newest(search, conditions, window * _WIDENING).limit(wanted))
    if len(rows) < wanted:
        rows = await uow.rows(_newest_first(_from_index(search, conditions)).limit(wanted))
    return [id for (id,) in rows]


async def count_matches(uow: Uow, search: Search, conditions: Conditions) -> int:
    """At most `MOST_COUNTED`."""

    def count(matches: Select[Any]) -> Any:
        return select(func.count()).select_from(matches.limit(MOST_COUNTED).subquery()).scalar_subquery()

    # Only the words are looked up apart, so that the search for their reports can stop at the limit.
    found = select(ReportText.report_id).where(_matches(search)).cte().prefix_with("MATERIALIZED")
    indexed = select(Report.id).join(found, found.c.report_id == Report.id).where(*conditions)
    recent = _among_newest(search, conditions, _COUNTING_WINDOW)
    if await uow.db.scalar(select(count(recent))) == MOST_COUNTED:
        return MOST_COUNTED
    return await uow.db.scalar(select(count(indexed))) or 0


async def find_openings(uow: Uow, actor: Actor, report_ids: Collection[str]) -> Sequence[Any]:
    query = select(ReportText.report_id, ReportText.opening).join(Report)
    return (await uow.db.execute(query.where(Report.id.in_(report_ids), visible(actor, Report)))).all()


def highlights(query: str, report: Report, opening: str) -> Highlights:
    search, summary = Search.of(query), report.summary or ""
    excerpt = search.excerpt(summary) or search.excerpt(opening) or search.highlight(summary)
    return Highlights(search.highlight(report.title), excerpt)


def _among_newest(search: Search, conditions: Conditions, window: int) -> Select[Any]:
    newest = select(Report.id, Report.created_at).where(*conditions)
    recent = newest.order_by(Report.created_at.desc(), Report.id.desc()).limit(window).subquery()
    # As a scalar subquery, this is one look-up a report, and stops when the page is full.
    is_match = select(_matches(search)).where(ReportText.report_id == recent.c.id).scalar_subquery()
    return _newest_first(recent).where(is_match)


def _from_index(search: Search, conditions: Conditions) -> Any:
    matching = select(Report.id, Report.created_at).join(ReportText).where(_matches(search), *conditions)
    return matching.cte().prefix_with("MATERIALIZED")


def _newest_first(rows: Subquery) -> Select[Any]:
    return select(rows.c.id).order_by(rows.c.created_at.desc(), rows.c.id.desc())


def _matches(search: Search) -> ColumnElement[bool]:
    # Spelt out in the statement, so that no plan made for other words is used again.
    words = bindparam(None, search.tsquery(), Text, literal_execute=True)
    return ReportText.terms.bool_op("@@")(cast(words, TSQUERY))
