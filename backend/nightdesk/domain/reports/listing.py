"""Lists of reports, whose pages and counts cost the same at any size and under any filter."""

from dataclasses import dataclass, field
from typing import Any

from sqlalchemy import ColumnElement, Select, desc, false, func, select, true
from sqlalchemy.dialects.postgresql import array

from nightdesk.domain.access.rights import Actor, Right
from nightdesk.domain.desk import Uow
from nightdesk.domain.paging import Listing, Page, page_size
from nightdesk.domain.reports.filtering import ReportFilter, conditions_of
from nightdesk.domain.reports.models import Grading, Report, ReportStatus, ReportType
from nightdesk.domain.reports.searching import count_matches, newest_matches
from nightdesk.domain.reports.statistics import count_reports
from nightdesk.domain.reports.terms import Search
from nightdesk.domain.snapshots import Snapshots
from nightdesk.infra.tables import one_of

ORDER = (Report.created_at, Report.id)
_BY_ID = Snapshots(Report, select(Report).where(one_of(Report.id, "ids")).order_by(*map(desc, ORDER)))
_EVERY_CELL = {"type": ReportType, "status": ReportStatus, "grading": Grading}


def list_reports(actor: Actor, workspace_id: str, filter: ReportFilter) -> Listing[Report]:
    has_no_words = (filter.search or "").strip() and not Search.of(filter.search or "")
    if has_no_words or not actor.may(Right.READ, workspace_id):
        return Listing(select(Report).where(false()), ORDER)
    return _Reports(select(Report), ORDER, workspace_id=workspace_id, filter=filter)


@dataclass(frozen=True)
class _Reports(Listing[Report]):
    workspace_id: str = field(kw_only=True)
    filter: ReportFilter = field(kw_only=True)

    async def page(self, uow: Uow, first: int | None = None, after: str | None = None) -> Page[Report]:
        values = self.filter.values(self.workspace_id)
        if after is not None:
            values["before_time"], values["before_id"] = self._decode(after)
        wanted = page_size(first) + 1
        if search := Search.of(self.filter.search or ""):
            ids = await newest_matches(uow, search, values, wanted)
            return self.page_of(await _BY_ID.read(uow, ids=ids) if ids else [], first)
        conditions = conditions_of(**values)
        if any(self.filter.cells().values()):
            conditions = [Report.id.in_(_newest(self.filter, conditions, wanted))]
        return await Listing(self.rows.where(*conditions), ORDER).page(uow, first)

    async def count(self, uow: Uow) -> int:
        if search := Search.of(self.filter.search or ""):
            return await count_matches(uow, search, self.filter.values(self.workspace_id))
        return await count_reports(uow, self.workspace_id, self.filter)


def _newest(filter: ReportFilter, conditions: list[ColumnElement[bool]], wanted: int) -> Select[Any]:
    """Reports of one type, status and state of grading lie in order in an index. This merges the heads of the
    at most 24 such runs, and so never steps over a report that the filter leaves out."""
    open_parts = {
        name: func.unnest(array([value.name for value in _EVERY_CELL[name]]))
        .table_valued("value")
        .render_derived()
        for name, chosen in filter.cells().items()
        if chosen is None
    }
    in_cell = (getattr(Report, name) == part.c.value for name, part in open_parts.items())
    head = (
        select(*ORDER)
        .where(*conditions, *in_cell)
        .order_by(Report.created_at.desc(), Report.id.desc())
        .limit(wanted)
        .correlate(*open_parts.values())
        .lateral()
    )
    first, *others = *open_parts.values(), head
    merged = select(head.c.id).select_from(first)
    for other in others:
        merged = merged.join(other, true())
    return merged.order_by(head.c.created_at.desc(), head.c.id.desc()).limit(wanted)
