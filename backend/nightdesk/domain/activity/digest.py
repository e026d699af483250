"""Since you last looked: the exceptions one by one, and each agent's uneventful reports as one line."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta

from sqlalchemy import exists, func, select
from sqlalchemy.dialects.postgresql import distinct_on, insert

from nightdesk.domain.access.models import Workspace
from nightdesk.domain.access.rights import Actor, Right, fetch
from nightdesk.domain.activity.models import Look
from nightdesk.domain.desk import Uow
from nightdesk.domain.inputs import Id, Input, Time
from nightdesk.domain.periods import Period
from nightdesk.domain.reports.models import Report, ReportStatus
from nightdesk.domain.runs.models import HAS_FAILED, Run

# Looks this close together are one sitting, so a reload or a visit to a report empties nothing.
SITTING = timedelta(minutes=30)
MOST_SHOWN = 100
_EXCEPTIONS = (ReportStatus.CRITICAL, ReportStatus.WARNING)


class DigestLookInput(Input):
    workspace_id: Id
    through: Time
    """The `until` of the digest that you were shown. What came later stays new."""
    caught_up: bool = False
    """Empties the digest now, and not at your next sitting."""


@dataclass(frozen=True)
class QuietAgent:
    latest: Report
    count: int


@dataclass(frozen=True)
class Digest:
    since: datetime
    until: datetime
    exceptions: Sequence[Report]
    exception_count: int
    failed_runs: Sequence[Run]
    failed_run_count: int
    quiet: Sequence[QuietAgent]


async def read_digest(uow: Uow, actor: Actor, workspace_id: str) -> Digest:
    actor.require(Right.REVIEW, workspace_id)
    since = await _since(uow, actor, workspace_id)
    new = Report.workspace_id == workspace_id, Report.created_at > since
    newest = Report.created_at.desc(), Report.id.desc()
    is_exception = Report.status.in_(_EXCEPTIONS)

    exceptions = select(Report, func.count().over()).where(*new, is_exception)
    worst = (Report.status != ReportStatus.CRITICAL, *newest)
    # A run may fail after it reported that all was well.
    unreported = select(Run, func.count().over()).where(
        Run.workspace_id == workspace_id,
        HAS_FAILED,
        # One that was spooled arrives long after its end.
        func.greatest(Run.finished_at, Run.created_at) > since,
        ~exists().where(Report.run_id == Run.id, *new, is_exception),
    )
    latest = (
        select(Report.id, func.count().over(partition_by=Report.agent_id).label("reports"))
        .ext(distinct_on(Report.agent_id))
        .where(*new, ~is_exception)
        .order_by(Report.agent_id, *newest)
        .subquery()
    )
    quiet = select(Report, latest.c.reports).join(latest, latest.c.id == Report.id).order_by(*newest)
    reports = (await uow.db.execute(exceptions.order_by(*worst).limit(MOST_SHOWN))).all()
    runs = (await uow.db.execute(unreported.order_by(Run.finished_at.desc()).limit(MOST_SHOWN))).all()
    return Digest(
        since,
        uow.now,
        [report for report, _ in reports],
        reports[0][1] if reports else 0,
        [run for run, _ in runs],
        runs[0][1] if runs else 0,
        [QuietAgent(*row) for row in await uow.db.execute(quiet)],
    )


async def note_look(uow: Uow, actor: Actor, input: DigestLookInput) -> Workspace:
    """Notes that you saw the digest. At your next sitting, 30 minutes or more from now, it starts there."""
    workspace = await fetch(uow, actor, Workspace, input.workspace_id, Right.REVIEW)
    since = await _since(uow, actor, workspace.id)
    look = insert(Look).values(
        workspace_id=workspace.id,
        user_id=actor.user_id,
        looked_at=max(since, input.through),
        since=max(since, input.through) if input.caught_up else since,
    )
    forward = {
        name: func.greatest(getattr(Look, name), look.excluded[name]) for name in ("looked_at", "since")
    }
    await uow.db.execute(look.on_conflict_do_update(constraint="looks_pkey", set_=forward))
    return workspace


async def _since(uow: Uow, actor: Actor, workspace_id: str) -> datetime:
    look = await uow.db.get(Look, (workspace_id, actor.user_id))
    if look is None:
        return Period.DAY.start(uow.now)
    since = look.since if uow.now - look.looked_at < SITTING else look.looked_at
    return max(since, Period.MONTH.start(uow.now))
