"""Removes files that no row came to own, as when a server was killed before it committed."""

from datetime import timedelta

from sqlalchemy import select

from nightdesk.domain.access.models import Workspace
from nightdesk.domain.desk import Uow
from nightdesk.domain.files.models import File
from nightdesk.domain.files.storing import claim

_OLDER_THAN = timedelta(hours=1)


async def remove_orphans(uow: Uow) -> None:
    store = uow.desk.files
    # Folders of unknown workspaces are left alone: the server may have been pointed at the wrong database.
    for workspace_id in (await uow.db.scalars(select(Workspace.id))).all():
        keys = await store.keys_written_before(workspace_id, uow.now - _OLDER_THAN)
        owned = set(await uow.db.scalars(select(File.path).filter_by(workspace_id=workspace_id)))
        for key in keys:
            path = key.removeprefix(f"{workspace_id}/")
            if path not in owned:
                # Holding the path while deleting keeps out a writer who wants it at this moment.
                async with uow.db.begin_nested() as holding:
                    if await claim(uow, workspace_id, path, 0):
                        await store.delete(key)
                    await holding.rollback()
