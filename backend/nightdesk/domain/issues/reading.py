from collections.abc import Collection, Sequence
from typing import Any

from sqlalchemy import Row, func, select

from nightdesk.domain.access.rights import Actor, visible
from nightdesk.domain.desk import Uow
from nightdesk.domain.issues.models import IS_OPEN, Issue, IssueStatus, Occurrence
from nightdesk.domain.paging import MAX_PAGE_SIZE, Listing


def list_issues(actor: Actor, workspace_id: str, status: IssueStatus | None) -> Listing[Issue]:
    issues = select(Issue).where(visible(actor, Issue, workspace_id))
    if status:
        issues = issues.where(IS_OPEN if status is IssueStatus.OPEN else ~IS_OPEN)
    return Listing(issues, (Issue.opened_at, Issue.id))


def list_occurrences(issue: Issue) -> Listing[Occurrence]:
    return Listing(select(Occurrence).filter_by(issue_id=issue.id), (Occurrence.created_at, Occurrence.id))


async def issues_of_runs(
    uow: Uow, actor: Actor, run_ids: Collection[str]
) -> Sequence[Row[str | None, Issue]]:
    """Each run with the newest issues that it reported, whether first or again."""
    newest_first: Any = func.max(Occurrence.created_at).desc()
    place = func.row_number().over(partition_by=Occurrence.run_id, order_by=newest_first)
    pairs = (
        select(Occurrence.run_id, Occurrence.issue_id, place.label("place"))
        .where(Occurrence.run_id.in_(run_ids))
        .group_by(Occurrence.run_id, Occurrence.issue_id)
        .subquery()
    )
    query = select(pairs.c.run_id, Issue).join(pairs, pairs.c.issue_id == Issue.id).order_by(pairs.c.place)
    return (await uow.db.execute(query.where(pairs.c.place <= MAX_PAGE_SIZE, visible(actor, Issue)))).all()
