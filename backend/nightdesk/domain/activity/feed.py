"""Reports, runs and issues on one timeline."""

from dataclasses import dataclass, field
from datetime import datetime
from enum import StrEnum, auto
from typing import Any

from nightdesk.domain.access.rights import Actor
from nightdesk.domain.desk import Uow
from nightdesk.domain.issues.models import Issue
from nightdesk.domain.issues.reading import list_issues
from nightdesk.domain.paging import Listing, Page, page_size
from nightdesk.domain.reports.filtering import ReportFilter
from nightdesk.domain.reports.listing import list_reports
from nightdesk.domain.reports.models import Report
from nightdesk.domain.runs.models import Run
from nightdesk.domain.runs.reading import RunFilter, list_runs


class FeedKind(StrEnum):
    """What an entry of the feed is."""

    REPORT = auto()
    RUN = auto()
    ISSUE = auto()


@dataclass(frozen=True)
class FeedEntry:
    id: str
    created_at: datetime
    kind: FeedKind
    report: Report | None = None
    run: Run | None = None
    issue: Issue | None = None


def list_feed(actor: Actor, workspace_id: str, kind: FeedKind | None) -> Listing[Any]:
    sources: dict[FeedKind, Listing[Any]] = {
        FeedKind.REPORT: list_reports(actor, workspace_id, ReportFilter()),
        FeedKind.RUN: list_runs(actor, workspace_id, RunFilter()),
        FeedKind.ISSUE: list_issues(actor, workspace_id, None),
    }
    reports = sources[FeedKind.REPORT]
    return _Feed(reports.rows, reports.order, sources={kind: sources[kind]} if kind else sources)


@dataclass(frozen=True)
class _Feed(Listing[Any]):
    """Every source is ordered by a time and an id, so one cursor serves them all."""

    sources: dict[FeedKind, Listing[Any]] = field(kw_only=True)

    async def page(self, uow: Uow, first: int | None = None, after: str | None = None) -> Page[FeedEntry]:
        entries, has_more = [], False
        for kind, source in self.sources.items():
            page = await source.page(uow, first, after)
            has_more |= page.has_next_page
            time = source.order[0].key
            entries += [FeedEntry(row.id, getattr(row, time), kind, **{kind: row}) for row in page.nodes]
        entries.sort(key=lambda entry: (entry.created_at, entry.id), reverse=True)
        nodes = entries[: page_size(first)]
        return Page(nodes, has_more or len(entries) > len(nodes), self._encode(nodes[-1]) if nodes else None)

    async def count(self, uow: Uow) -> int:
        return sum([await source.count(uow) for source in self.sources.values()])
