"""The rows behind an item's figures: its latest failures, issues, notes and results."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from sqlalchemy import select

from nightdesk.definitions import Kind
from nightdesk.domain.access.rights import Actor, Right
from nightdesk.domain.desk import Uow
from nightdesk.domain.health.facts import ItemFacts
from nightdesk.domain.health.models import EvalResult
from nightdesk.domain.health.run_stats import median_durations, runs_in
from nightdesk.domain.health.signalling import list_signals
from nightdesk.domain.health.tallies import window_start
from nightdesk.domain.issues.models import IS_OPEN, Issue
from nightdesk.domain.reports.models import Report
from nightdesk.domain.runs.models import FAILURES, Run, RunStatus
from nightdesk.domain.signals.models import Signal

_EXAMPLES = 3
_LATEST_SIGNALS = 200
_LATEST_RESULTS = 10


@dataclass
class Particulars:
    failures: Sequence[Run] = ()
    median_duration_ms: float | None = None
    issues: Sequence[Issue] = ()
    noted_reports: Sequence[Report] = ()
    signals: Sequence[Signal] = ()
    # Whether each run in which it was used or fired succeeded.
    signalled_runs: list[bool] = field(default_factory=list)
    # For an eval, newest first.
    pass_rates: Sequence[float] = ()


async def read_particulars(uow: Uow, facts: ItemFacts) -> Particulars:
    """Asks only for what the facts say is there."""
    found, item, since = Particulars(), facts.item, window_start(uow.now)
    reader = Actor("", {item.workspace_id: Right.READ})
    if (runs := facts.runs) and runs.count:
        found.median_duration_ms = (await median_durations(uow, [runs.scope])).get(runs.scope)
    if runs and runs.failed:
        failed = runs_in(reader, runs.scope).rows.where(Run.status.in_(FAILURES), Run.started_at >= since)
        found.failures = (await uow.db.scalars(failed.order_by(Run.started_at.desc()).limit(_EXAMPLES))).all()
    if facts.agent and facts.reviews and facts.reviews.open_issue_count:
        issues = (
            select(Issue).where(Issue.agent_id == facts.agent.id, IS_OPEN).order_by(Issue.opened_at.desc())
        )
        found.issues = (await uow.db.scalars(issues.limit(_EXAMPLES))).all()
    if facts.agent and facts.reviews and facts.reviews.grade_count:
        noted = (
            select(Report)
            .where(Report.agent_id == facts.agent.id, Report.created_at >= since)
            .where(Report.grade.is_not(None), Report.grade_notes.is_not(None))
            .order_by(Report.created_at.desc())
        )
        found.noted_reports = (await uow.db.scalars(noted.limit(_EXAMPLES))).all()
    if facts.signals.total:
        latest = list_signals(reader, item).rows.where(Signal.created_at >= since)
        signals = (
            await uow.db.scalars(latest.order_by(Signal.created_at.desc()).limit(_LATEST_SIGNALS))
        ).all()
        found.signals = [signal for signal in signals if signal.detail][:_EXAMPLES]
        ended = select(Run.status == RunStatus.SUCCEEDED).where(
            Run.id.in_({signal.run_id for signal in signals if signal.run_id}),
            Run.status.in_([RunStatus.SUCCEEDED, RunStatus.STOPPED, *FAILURES]),
        )
        found.signalled_runs = list(await uow.db.scalars(ended))
    if item.kind is Kind.EVAL and facts.evals and facts.evals.results:
        results = select(EvalResult.pass_rate).where(
            EvalResult.workspace_id == item.workspace_id,
            EvalResult.eval_slug.in_({result.eval_slug for result in facts.evals.results}),
        )
        found.pass_rates = (
            await uow.db.scalars(results.order_by(EvalResult.ran_at.desc()).limit(_LATEST_RESULTS))
        ).all()
    return found
