"""How much a workspace stores, and for how long."""

from collections.abc import Collection, Sequence
from typing import Annotated, Any

from pydantic import Field
from sqlalchemy import select
from sqlalchemy.dialects.postgresql import insert

from nightdesk.domain.access.models import Workspace
from nightdesk.domain.access.rights import Actor, Right, fetch
from nightdesk.domain.desk import Subject, Uow
from nightdesk.domain.files.models import DEFAULT_QUOTA_BYTES, DEFAULT_RETENTION_DAYS, File, Storage
from nightdesk.domain.inputs import Id, Input
from nightdesk.domain.refusals import LimitReached

_DEFAULTS = {
    "used_bytes": 0,
    "archive_bytes": 0,
    "quota_bytes": DEFAULT_QUOTA_BYTES,
    "retention_days": DEFAULT_RETENTION_DAYS,
    "deletes_old_files": False,
}
_NEW = insert(Storage)
_COUNT = _NEW.on_conflict_do_update(
    index_elements=[Storage.workspace_id],
    set_={
        "used_bytes": Storage.used_bytes + _NEW.excluded.used_bytes,
        "archive_bytes": Storage.archive_bytes + _NEW.excluded.archive_bytes,
    },
).returning(Storage.used_bytes, Storage.quota_bytes)


class StorageSetInput(Input):
    workspace_id: Id
    quota_bytes: Annotated[float, Field(ge=1, le=2**53)] | None = None
    """The most that its files may take, the archive apart."""
    retention_days: Annotated[int, Field(ge=1, le=36_500)] | None = None
    """How long a file stays in the workspace."""
    deletes_old_files: bool | None = None
    """Whether files are then deleted for good, and not archived."""
    step_retention_days: Annotated[int, Field(ge=0, le=36_500)] | None = None
    """How long a run keeps its steps. 0 keeps them for ever."""


async def set_storage(uow: Uow, actor: Actor, input: StorageSetInput) -> Workspace:
    """Sets a workspace's quota and retention. What is left out stays as it is."""
    workspace = await fetch(uow, actor, Workspace, input.workspace_id, Right.ADMINISTER)
    chosen: dict[str, Any] = input.model_dump(exclude_none=True)
    if input.quota_bytes is not None:
        chosen["quota_bytes"] = int(input.quota_bytes)
    if input.step_retention_days == 0:
        chosen["step_retention_days"] = None
    row = insert(Storage).values(_DEFAULTS | chosen)
    await uow.db.execute(row.on_conflict_do_update(index_elements=[Storage.workspace_id], set_=chosen))
    uow.changed(Subject.REPORTS, workspace.id)
    return workspace


async def storage_of(uow: Uow, workspace_id: str) -> Storage:
    return await uow.db.get(Storage, workspace_id) or Storage(workspace_id=workspace_id, **_DEFAULTS)


async def find_storages(uow: Uow, actor: Actor, workspace_ids: Collection[str]) -> Sequence[Storage]:
    seen = [id for id in workspace_ids if actor.may(Right.READ, id)]
    stored = await uow.db.scalars(select(Storage).where(Storage.workspace_id.in_(seen)))
    found = {storage.workspace_id: storage for storage in stored}
    return [found.get(id) or Storage(workspace_id=id, **_DEFAULTS) for id in seen]


async def count_bytes(uow: Uow, workspace_id: str, used: int, archived: int = 0) -> tuple[int, int]:
    """Adds to a workspace's totals, and returns what it now uses and its quota. Call this last: the row stays
    locked until the commit, which is what makes the quota exact."""
    await uow.db.flush()
    change = _DEFAULTS | {"workspace_id": workspace_id, "used_bytes": used, "archive_bytes": archived}
    total, quota = (await (await uow.db.connection()).execute(_COUNT, change)).one()
    return total, quota


async def charge(uow: Uow, file: File) -> None:
    """Counts a file that was just written, or removes it and refuses."""
    total, quota = await count_bytes(uow, file.workspace_id, file.size)
    if total > quota:
        await uow.desk.files.delete(file.store_key)
        raise over_quota(file.size, total - file.size, quota)


def over_quota(size: int, used: int, quota: int) -> LimitReached:
    return LimitReached(
        f"{size} bytes do not fit in the workspace's quota: {used} of {quota} bytes are in use, "
        "so nothing was stored; an admin can raise the quota in Settings"
    )
