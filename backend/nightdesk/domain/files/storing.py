"""A path is claimed by its row, then written; the row commits only once the file is durable."""

from sqlalchemy import func, select, update
from sqlalchemy.dialects.postgresql import insert

from nightdesk.domain.access.rights import Actor, Right
from nightdesk.domain.desk import Uow
from nightdesk.domain.files.models import File
from nightdesk.domain.inputs import storable
from nightdesk.domain.refusals import NotFound


def key_of(workspace_id: str, path: str) -> str:
    return f"{workspace_id}/{path}"


async def claim(uow: Uow, workspace_id: str, path: str, size: int) -> bool:
    """False where the path is taken. A concurrent claim waits here until the other commits or rolls back."""
    row = insert(File).values(workspace_id=workspace_id, path=path, size=size, created_at=uow.now)
    return await uow.db.scalar(row.on_conflict_do_nothing().returning(File.size)) is not None


async def store_new(uow: Uow, workspace_id: str, stem: str, extension: str, content: bytes) -> str:
    """Stores `content` as `stem.extension`, with a number before the extension where that is taken."""
    path, number = f"{stem}.{extension}", 1
    while not await claim(uow, workspace_id, path, len(content)):
        alike = select(func.count()).where(
            File.workspace_id == workspace_id, File.path >= f"{stem}-", File.path < f"{stem}-:"
        )
        number = max(number + 1, (await uow.db.scalar(alike) or 0) + 2)
        path = f"{stem}-{number}.{extension}"
    await uow.desk.files.put(key_of(workspace_id, path), content)
    return path


async def rewrite(uow: Uow, workspace_id: str, path: str, content: bytes) -> None:
    await uow.db.execute(
        update(File).filter_by(workspace_id=workspace_id, path=path).values(size=len(content))
    )
    await uow.desk.files.put(key_of(workspace_id, path), content)


async def fetch_file(uow: Uow, actor: Actor, workspace_id: str, path: str) -> File:
    seen = actor.may(Right.READ, workspace_id)
    file = await uow.db.get(File, (workspace_id, storable(path))) if seen else None
    if file is None:
        raise NotFound("file not found")
    return file
