"""The standup that Nightdesk writes for a run that ended with no report of its own."""

from collections.abc import Mapping, Sequence

from sqlalchemy import select
from sqlalchemy.dialects.postgresql import distinct_on

from nightdesk.domain.desk import Subject, Uow
from nightdesk.domain.files.quota import count_bytes
from nightdesk.domain.files.storing import rewrite, store_markdowns
from nightdesk.domain.reports.indexing import add_with_texts
from nightdesk.domain.reports.models import Report, ReportType
from nightdesk.domain.reports.standup import Standup
from nightdesk.domain.reports.submitting import stem_of
from nightdesk.domain.runs.models import Run, RunAccount
from nightdesk.infra.ids import new_id
from nightdesk.infra.tables import among


async def write_automatic_reports(uow: Uow, runs: Sequence[Run], outputs: Mapping[str, str]) -> None:
    """For runs of one workspace that have ended, and that the caller has locked.

    Safe to repeat: a second call rewrites the first one's reports, and keeps their grades.
    """
    owed = await _owed(uow, runs) if runs else {}
    if not owed:
        return
    workspace_id = runs[0].workspace_id
    found = await uow.db.scalars(select(RunAccount).where(among(RunAccount.run_id, (run.id for run in owed))))
    accounts = {account.run_id: account for account in found}

    written, drafts, growth = [], {}, 0
    for run, report in owed.items():
        standup = Standup(run, accounts.get(run.id), outputs.get(run.id, ""))
        text = standup.markdown()
        if report is None:
            report = _new_report(uow, run)
            stem = stem_of(run.agent, report.created_at, run.workflow or run.worker or "standup")
            drafts[report.id] = stem, text.encode()
        elif (grown := await rewrite(uow, workspace_id, report.file_path, text.encode())) is None:
            continue
        else:
            growth += grown
        written.append((report, standup, text))
    paths = await store_markdowns(uow, workspace_id, drafts) if drafts else {}

    for report, standup, text in written:
        report.agent_id, report.file_path = standup.run.agent_id, paths.get(report.id) or report.file_path
        report.title, report.status, report.summary = standup.title(), standup.status(), standup.summary()
        report.metrics, report.file_size = standup.metrics(), len(text.encode())
    if written:
        await add_with_texts(uow, {report: text for report, _, text in written})
        # Counted, and never refused: a full workspace still hears of its runs.
        await count_bytes(uow, workspace_id, growth + sum(len(content) for _, content in drafts.values()))
        uow.changed(Subject.REPORTS, workspace_id)


async def _owed(uow: Uow, runs: Sequence[Run]) -> dict[Run, Report | None]:
    """The runs that have an automatic report, with it, and those that never had a report."""
    theirs = (
        select(Report).where(among(Report.run_id, (run.id for run in runs))).ext(distinct_on(Report.run_id))
    )
    found = {
        report.run_id: report
        for report in await uow.db.scalars(theirs.order_by(Report.run_id, Report.automatic.desc()))
    }
    return {
        run: report
        for run in runs
        if (report.automatic if (report := found.get(run.id)) else not run.report_purged)
    }


def _new_report(uow: Uow, run: Run) -> Report:
    return Report(
        id=new_id("rep"),
        created_at=run.finished_at or uow.now,
        workspace_id=run.workspace_id,
        run_id=run.id,
        type=ReportType.STANDUP,
        automatic=True,
    )
