"""Full-text search, newest first.

A common word fills a page from the newest reports, and a rare one from the index. The planner cannot tell
which a word is and a wrong guess reads every report, so each search tries the first way and then the second.
"""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from math import isqrt
from typing import Any, NamedTuple

from sqlalchemy import FromClause, Integer, Select, Text, bindparam, cast, func, select, text
from sqlalchemy.dialects.postgresql import TSQUERY

from nightdesk.domain.access.rights import Actor, visible
from nightdesk.domain.desk import Uow
from nightdesk.domain.reports.filtering import conditions_of
from nightdesk.domain.reports.models import Report, ReportText
from nightdesk.domain.reports.terms import Fragment, Search

MOST_COUNTED = 1001
_LEAST_WINDOW, _COUNTING_WINDOW = 120, 1200
_WIDENING = 8
_ABOUT_HOW_MANY = text("SELECT reltuples FROM pg_class WHERE oid = 'report_texts'::regclass")
_WANTED = bindparam("wanted", type_=Integer)
# The words are spelt out in the statement, so that no plan made for other words is used again.
_MATCHES = ReportText.terms.bool_op("@@")(cast(bindparam("words", type_=Text, literal_execute=True), TSQUERY))


@dataclass(frozen=True)
class Highlights:
    title: list[Fragment]
    excerpt: list[Fragment]


class _Statements(NamedTuple):
    among_newest: Select[Any]
    from_index: Select[Any]
    count_among_newest: Select[Any]
    count_from_index: Select[Any]


async def newest_matches(uow: Uow, search: Search, filters: Mapping[str, Any], wanted: int) -> Sequence[str]:
    statements, values = _statements(*filters), {**filters, "words": search.tsquery(), "wanted": wanted}
    # For a word that fills a page only this far back, the two ways cost the same.
    [(total,)] = await uow.rows(_ABOUT_HOW_MANY)
    window = max(_LEAST_WINDOW, isqrt(wanted * max(0, int(total))) // _WIDENING)
    rows = await uow.rows(statements.among_newest, **values, window=window)
    if len(rows) < wanted <= len(rows) * _WIDENING:
        rows = await uow.rows(statements.among_newest, **values, window=window * _WIDENING)
    if len(rows) < wanted:
        rows = await uow.rows(statements.from_index, **values)
    return [id for (id,) in rows]


async def count_matches(uow: Uow, search: Search, filters: Mapping[str, Any]) -> int:
    """At most `MOST_COUNTED`."""
    statements, values = _statements(*filters), {**filters, "words": search.tsquery(), "wanted": MOST_COUNTED}
    [(count,)] = await uow.rows(statements.count_among_newest, **values, window=_COUNTING_WINDOW)
    if count < MOST_COUNTED:
        [(count,)] = await uow.rows(statements.count_from_index, **values)
    return int(count)


async def find_openings(uow: Uow, actor: Actor, report_ids: Collection[str]) -> Sequence[Any]:
    query = select(ReportText.report_id, ReportText.opening).join(Report)
    return (await uow.db.execute(query.where(Report.id.in_(report_ids), visible(actor, Report)))).all()


def highlights(query: str, report: Report, opening: str) -> Highlights:
    search, summary = Search.of(query), report.summary or ""
    excerpt = search.excerpt(summary) or search.excerpt(opening) or search.highlight(summary)
    return Highlights(search.highlight(report.title), excerpt)


@cache
def _statements(*filters: str) -> _Statements:
    conditions = conditions_of(**{name: bindparam(name) for name in filters})
    reports = select(Report.id, Report.created_at).where(*conditions)

    newest = reports.order_by(Report.created_at.desc(), Report.id.desc())
    recent = newest.limit(bindparam("window", type_=Integer)).subquery()
    # As a scalar subquery, this is one look-up a report, and stops when the page is full.
    is_match = select(_MATCHES).where(ReportText.report_id == recent.c.id).scalar_subquery()
    among_newest = _newest_first(recent).where(is_match)

    from_index = _newest_first(reports.join(ReportText).where(_MATCHES).cte().prefix_with("MATERIALIZED"))
    # Only the words are looked up apart, so that the search for their reports can stop at the limit.
    found = select(ReportText.report_id).where(_MATCHES).cte().prefix_with("MATERIALIZED")
    indexed = reports.join(found, found.c.report_id == Report.id).limit(_WANTED)
    counts = (select(func.count()).select_from(rows.subquery()) for rows in (among_newest, indexed))
    return _Statements(among_newest, from_index, *counts)


def _newest_first(rows: FromClause) -> Select[Any]:
    return select(rows.c.id).order_by(rows.c.created_at.desc(), rows.c.id.desc()).limit(_WANTED)
