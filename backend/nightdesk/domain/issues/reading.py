from collections.abc import Collection, Sequence

from sqlalchemy import select

from nightdesk.domain.access.rights import Actor, visible
from nightdesk.domain.desk import Uow
from nightdesk.domain.issues.models import Issue, IssueStatus
from nightdesk.domain.paging import Listing
from nightdesk.domain.runs.joining import rows_of_runs


def list_issues(actor: Actor, workspace_id: str, status: IssueStatus | None) -> Listing[Issue]:
    issues = select(Issue).where(visible(actor, Issue, workspace_id))
    return Listing(issues.filter_by(status=status) if status else issues, (Issue.opened_at, Issue.id))


async def issues_of_runs(uow: Uow, actor: Actor, run_ids: Collection[str]) -> Sequence[Issue]:
    return await rows_of_runs(uow, actor, Issue, run_ids)
