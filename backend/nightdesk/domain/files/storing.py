"""A row owns each path, and commits only once its file is durable."""

from collections.abc import Mapping, Sequence

from sqlalchemy import func, select
from sqlalchemy.dialects.postgresql import insert

from nightdesk.domain.desk import Uow
from nightdesk.domain.files.models import File
from nightdesk.domain.files.quota import count_bytes
from nightdesk.infra.bulk import by_column, insertion

_CLAIM = insert(File).on_conflict_do_nothing().returning(File.size)
_CLAIM_MANY = insertion(File).on_conflict_do_nothing().returning(File.path)


async def claim(uow: Uow, file: File) -> bool:
    """False where the path is taken. A concurrent claim waits here until the other commits or rolls back."""
    row = {column.key: getattr(file, column.key) for column in File.__table__.columns}
    return await (await uow.db.connection()).scalar(_CLAIM, row) is not None


async def claim_free_path(uow: Uow, file: File, stem: str, extension: str) -> None:
    """Names the file `stem` + `extension`, with a number between them where that is taken."""
    file.path, number = f"{stem}{extension}", 1
    while not await claim(uow, file):
        number = max(number + 1, await next_number(uow, file.workspace_id, stem))
        file.path = f"{stem}-{number}{extension}"


async def next_number(uow: Uow, workspace_id: str, stem: str) -> int:
    """A first guess, which spares a looping agent from trying every number."""
    alike = select(func.count(File.report_id.distinct())).where(
        File.workspace_id == workspace_id, File.path >= f"{stem}-", File.path < f"{stem}-:"
    )
    return (await uow.db.scalar(alike) or 0) + 2


async def store_markdown(uow: Uow, workspace_id: str, report_id: str, stem: str, content: bytes) -> File:
    file = File(
        workspace_id=workspace_id,
        size=len(content),
        encoding="utf-8",
        report_id=report_id,
        created_at=uow.now,
    )
    await claim_free_path(uow, file, stem, ".md")
    await uow.desk.files.put(file.store_key, content)
    return file


async def store_markdowns(
    uow: Uow, workspace_id: str, drafts: Mapping[str, tuple[str, bytes]]
) -> dict[str, str]:
    """Stores a stem and content for each report's id, and returns its path. A name that is taken gets the end
    of that id, and not a number, which would have every batch wait for the one before."""
    shared = {"workspace_id": workspace_id, "encoding": "utf-8", "created_at": uow.now}
    rows = {id: shared | {"report_id": id, "size": len(content)} for id, (_, content) in drafts.items()}
    plain = {f"{stem}.md": id for id, (stem, _) in reversed(list(drafts.items()))}
    claims = [rows[id] | {"path": path} for path, id in sorted(plain.items())]
    paths = {plain[path]: path for (path,) in await uow.rows(_CLAIM_MANY, **by_column(File, claims))}
    if rest := {id: f"{stem}-{id[-8:]}.md" for id, (stem, _) in drafts.items() if id not in paths}:
        await uow.insert_all(File, [rows[id] | {"path": path} for id, path in rest.items()])
    paths |= rest
    await uow.desk.files.put_all({f"{workspace_id}/{paths[id]}": drafts[id][1] for id in drafts})
    return paths


async def rewrite(uow: Uow, workspace_id: str, path: str, content: bytes) -> int | None:
    """By how many bytes the file grew. None where it has left the workspace, and so stays as it is."""
    file = await uow.db.get(File, (workspace_id, path), with_for_update=True, populate_existing=True)
    if file is None or file.archived_size is not None:
        return None
    await uow.desk.files.put(file.store_key, content)
    growth, file.size = len(content) - file.size, len(content)
    return growth


async def uncount(uow: Uow, workspace_id: str, files: Sequence[File]) -> None:
    """Takes files whose rows were deleted off the workspace's totals."""
    used = sum(file.size for file in files if file.archived_size is None)
    await count_bytes(uow, workspace_id, -used, -sum(file.archived_size or 0 for file in files))
