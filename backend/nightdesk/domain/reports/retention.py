"""Old files leave the workspace for its archive, or are deleted. An admin may purge a report at once."""

import logging
from collections.abc import AsyncGenerator
from datetime import datetime, timedelta

from sqlalchemy import Select, delete, select, update

from nightdesk.domain.access.rights import Actor, Right, fetch
from nightdesk.domain.desk import Desk, Subject, Uow
from nightdesk.domain.files.models import File, Storage
from nightdesk.domain.files.orphans import remove_after_commit
from nightdesk.domain.files.quota import count_bytes
from nightdesk.domain.files.storing import uncount
from nightdesk.domain.inputs import ById
from nightdesk.domain.reports.indexing import add_with_text
from nightdesk.domain.reports.models import FileState, Report
from nightdesk.domain.runs.models import Run, RunStatus, Step
from nightdesk.infra.files.compression import compressed
from nightdesk.infra.ids import new_id
from nightdesk.infra.tasks import try_each

log = logging.getLogger(__name__)

_MOST_MISSING = 1000


async def apply_retention(uow: Uow) -> None:
    """Each file is a transaction of its own, so that nothing waits for the whole of this."""
    async with uow.desk.read() as reading:
        storages = (await reading.db.scalars(select(Storage))).all()
    await try_each(retain(uow.desk, storage, uow.now) for storage in storages)


async def retain(desk: Desk, storage: Storage, now: datetime) -> None:
    is_old = File.created_at < now - timedelta(days=storage.retention_days)
    old = select(File).where(File.workspace_id == storage.workspace_id, File.archived_size.is_(None), is_old)
    missing: list[str] = []
    while await _retire_oldest(desk, storage, old.where(File.path.not_in(missing)), missing):
        pass
    if storage.step_retention_days:
        ended = Run.finished_at < now - timedelta(days=storage.step_retention_days)
        async with desk.write() as uow:
            await uow.db.execute(
                delete(Step).where(Step.run_id == Run.id, Run.workspace_id == storage.workspace_id, ended),
                execution_options={"synchronize_session": False},
            )


async def purge_report(uow: Uow, actor: Actor, input: ById) -> str:
    """Deletes a report for good and at once, with its files and its search entry. Statistics forget it."""
    report = await fetch(uow, actor, Report, input.id, Right.ADMINISTER)
    # First, so that a review of the run, which could write the report again, comes wholly before or after.
    has_ended = Run.status != RunStatus.RUNNING
    await uow.db.execute(update(Run).filter_by(id=report.run_id).where(has_ended).values(report_purged=True))
    paths = [report.file_path, *(attachment["file_path"] for attachment in report.attachments)]
    its_own = delete(File).filter_by(workspace_id=report.workspace_id, report_id=report.id)
    files = (await uow.db.scalars(its_own.where(File.path.in_(paths)).returning(File))).all()
    remove_after_commit(uow, actor.organisation_id, report.workspace_id, files)
    await uow.db.execute(delete(Report).filter_by(id=report.id))
    await uncount(uow, report.workspace_id, files)
    uow.changed(Subject.REPORTS, report.workspace_id)
    return report.id


async def _retire_oldest(desk: Desk, storage: Storage, old: Select[File], missing: list[str]) -> bool:
    async with desk.write() as uow:
        file = await uow.db.scalar(old.order_by(File.created_at).limit(1).with_for_update(skip_locked=True))
        if file is None:
            return False
        old_key = file.store_key
        try:
            await (_delete if storage.deletes_old_files else _archive)(uow, file)
        except FileNotFoundError:
            # Its row stays, in case a backup brings it back, and the other files do not wait for it.
            log.warning("%s is not in the file store, so it cannot be archived", old_key)
            missing.append(file.path)
            return len(missing) < _MOST_MISSING
        await count_bytes(uow, file.workspace_id, -file.size, file.archived_size or 0)
        uow.changed(Subject.REPORTS, file.workspace_id)
    await desk.files.delete(old_key)
    return True


async def _archive(uow: Uow, file: File) -> None:
    key, size = f"archive/{file.created_at:%Y-%m}/{new_id('fil')}.gz", 0

    async def measured() -> AsyncGenerator[bytes]:
        nonlocal size
        async for chunk in compressed(uow.desk.files.stream(file.store_key)):
            size += len(chunk)
            yield chunk

    await uow.desk.files.put(f"{file.workspace_id}/{key}", measured())
    file.key, file.archived_size = key, size
    its_report = update(Report).filter_by(id=file.report_id, file_path=file.path)
    await uow.db.execute(its_report.values(file_state=FileState.ARCHIVED))


async def _delete(uow: Uow, file: File) -> None:
    """Its report stays as a tombstone, found by its title and summary."""
    await uow.db.delete(file)
    if report := await uow.db.scalar(select(Report).filter_by(id=file.report_id, file_path=file.path)):
        report.file_state = FileState.DELETED
        await add_with_text(uow, report, "")
