"""The standup that Nightdesk writes for a run that ended with no report of its own."""

from sqlalchemy import func, literal, select
from sqlalchemy.dialects.postgresql import aggregate_order_by

from nightdesk.domain.desk import Subject, Uow
from nightdesk.domain.files.quota import count_bytes
from nightdesk.domain.files.storing import rewrite, store_markdown
from nightdesk.domain.reports.indexing import add_with_text
from nightdesk.domain.reports.models import Report, ReportType
from nightdesk.domain.reports.standup import Standup
from nightdesk.domain.reports.submitting import stem_of
from nightdesk.domain.runs.models import Run, RunAccount, Step, StepKind
from nightdesk.infra.ids import new_id

_HEAD_CHARACTERS = 4000
_TAIL_CHARACTERS = 12_000


async def write_automatic_report(uow: Uow, run_id: str) -> None:
    """Safe to repeat: a second call rewrites the first one's report, and keeps its grade."""
    # This lock also waits for a report of the run's own that is being inserted.
    run = await uow.db.scalar(select(Run).where(Run.id == run_id).with_for_update(of=Run))
    if run is None or run.finished_at is None:
        return
    report = await uow.db.scalar(
        select(Report).filter_by(run_id=run.id).order_by(Report.automatic.desc()).limit(1)
    )
    if report and not report.automatic:
        return

    standup = Standup(run, await uow.db.get(RunAccount, run.id), await _output(uow, run))
    text = standup.markdown()
    content = text.encode()
    if report:
        if (growth := await rewrite(uow, run.workspace_id, report.file_path, content)) is None:
            return
    else:
        report_id, growth = new_id("rep"), len(content)
        stem = stem_of(run.agent, run.finished_at, run.workflow or run.worker or "standup")
        report = Report(
            id=report_id,
            created_at=run.finished_at,
            workspace_id=run.workspace_id,
            agent=run.agent,
            run_id=run.id,
            type=ReportType.STANDUP,
            file_path=(await store_markdown(uow, run.workspace_id, report_id, stem, content)).path,
            automatic=True,
        )
    report.title, report.status, report.summary = standup.title(), standup.status(), standup.summary()
    report.metrics, report.file_size = standup.metrics(), len(content)
    await add_with_text(uow, report, text)
    # Counted, and never refused: a full workspace still hears of its runs.
    await count_bytes(uow, run.workspace_id, growth)
    uow.changed(Subject.REPORTS, run.workspace_id)


async def _output(uow: Uow, run: Run) -> str:
    """All that the run printed, or its head and tail."""
    printed = select(
        func.string_agg(func.rtrim(Step.output, "\n"), aggregate_order_by(literal("\n"), Step.seq)).label(
            "text"
        )
    ).where(Step.run_id == run.id, Step.kind == StepKind.OUTPUT)
    text = printed.subquery().c.text
    kept = _HEAD_CHARACTERS + _TAIL_CHARACTERS
    ends = select(func.length(text), func.left(text, kept), func.right(text, _TAIL_CHARACTERS))
    length, head, tail = (await uow.db.execute(ends)).one()
    if not length or length <= kept:
        return head or ""
    return f"{head[:_HEAD_CHARACTERS]}\n[… {length - kept:,} characters are on the run's page …]\n{tail}"
