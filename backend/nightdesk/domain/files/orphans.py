"""Removes files that no row came to own, as when a server was killed before it committed."""

from collections.abc import Iterable
from datetime import timedelta

from sqlalchemy import func, or_, select

from nightdesk.domain.access.models import Workspace
from nightdesk.domain.desk import Uow
from nightdesk.domain.files.models import File
from nightdesk.domain.files.storing import claim

REMOVE_FILES = "remove_files"

# A bucket dates a file by the start of its upload, which may have been slow.
_OLDER_THAN = timedelta(days=1)


async def remove_orphans(uow: Uow) -> None:
    # Folders of unknown workspaces are left alone: the server may have been pointed at the wrong database.
    for workspace_id in (await uow.db.scalars(select(Workspace.id))).all():
        async for batch in uow.desk.files.keys_written_before(workspace_id, uow.now - _OLDER_THAN):
            await _remove_unowned(uow, workspace_id, batch)


def remove_after_commit(uow: Uow, organisation_id: str, workspace_id: str, files: Iterable[File]) -> None:
    """For files whose rows are being deleted. Were their bytes to go first, a rollback would leave holes."""
    store_keys = "\n".join(file.store_key for file in files)
    uow.enqueue(REMOVE_FILES, organisation_id, workspace_id=workspace_id, store_keys=store_keys)


async def remove_files(uow: Uow, workspace_id: str, store_keys: str) -> None:
    workspace = await uow.db.get(Workspace, workspace_id)
    if workspace and store_keys:
        await _remove_unowned(uow, workspace_id, store_keys.split("\n"))


async def _remove_unowned(uow: Uow, workspace_id: str, store_keys: Iterable[str]) -> None:
    keys = {key.removeprefix(f"{workspace_id}/") for key in store_keys}
    owned = select(func.coalesce(File.key, File.path)).where(
        File.workspace_id == workspace_id, or_(File.key.in_(keys), File.path.in_(keys))
    )
    for key in keys - set(await uow.db.scalars(owned)):
        await _remove(uow, File(workspace_id=workspace_id, path=key, size=0, created_at=uow.now))


async def _remove(uow: Uow, orphan: File) -> None:
    # Holding the path while deleting keeps out a writer who wants it at this moment.
    async with uow.db.begin_nested() as holding:
        stored_elsewhere = select(File.key).filter_by(workspace_id=orphan.workspace_id, path=orphan.path)
        if await claim(uow, orphan) or await uow.db.scalar(stored_elsewhere):
            await uow.desk.files.delete(orphan.store_key)
        await holding.rollback()
