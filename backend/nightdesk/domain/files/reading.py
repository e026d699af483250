"""Reading a workspace's files and folders, archived ones included."""

import codecs
from base64 import b64encode
from collections.abc import AsyncGenerator, Collection, Sequence
from contextlib import aclosing
from dataclasses import dataclass
from typing import Annotated, Any

from pydantic import Field
from sqlalchemy import ScalarSelect, func, select

from nightdesk.domain.access.rights import Actor, Right
from nightdesk.domain.agents.acting import InNamedWorkspace, named_workspace_id
from nightdesk.domain.desk import Desk, Uow
from nightdesk.domain.files.models import File
from nightdesk.domain.files.paths import ROOT, WorkspacePath
from nightdesk.domain.files.writing import MAX_INLINE_BYTES, ContentEncoding, within
from nightdesk.domain.inputs import Text, storable
from nightdesk.domain.refusals import NotFound
from nightdesk.infra.files.compression import decompressed

# About 12,000 tokens, which is within what agents' runtimes take from one tool call.
PAGE_BYTES = 48_000
FOLDER_PAGE = 100


class FileReadInput(InNamedWorkspace):
    path: WorkspacePath
    """A file, or a folder such as `reports/` or `reports/sentinel/`."""
    offset: Annotated[int, Field(ge=0, le=2**53)] = 0
    """For a long file: the `next_offset` of the page before."""
    limit: Annotated[int, Field(ge=4, le=MAX_INLINE_BYTES)] = PAGE_BYTES
    """The most bytes in a page."""
    encoding: ContentEncoding = ContentEncoding.TEXT
    """A file that is not text has content only as base64."""
    after: Annotated[str, Text(1024, redacted=False)] | None = None
    """For a long folder: the `next_after` of the page before."""


@dataclass(frozen=True)
class FilePage:
    file: File
    content: str | None
    next_offset: int | None


@dataclass(frozen=True)
class FolderPage:
    # A subfolder's path ends in a slash, and has no file.
    entries: list[tuple[str, File | None]]
    next_after: str | None


async def read_path(uow: Uow, actor: Actor, input: FileReadInput) -> FilePage | FolderPage:
    workspace_id = await named_workspace_id(uow, actor, input, Right.READ)
    if file := await _file_at(uow, workspace_id, input.path):
        return await read_page(uow.desk, file, input.offset, input.limit, input.encoding)
    folder = await _list_folder(uow, workspace_id, input.path or ROOT, input.after)
    if not folder.entries and input.path not in ("", ROOT) and not input.after:
        raise NotFound(f"there is no file or folder {input.path}; read `{ROOT}/` to see what there is")
    return folder


async def fetch_file(uow: Uow, actor: Actor, workspace_id: str, path: str) -> File:
    file = await _file_at(uow, workspace_id, storable(path)) if actor.may(Right.READ, workspace_id) else None
    if file is None:
        raise NotFound("file not found")
    return file


async def files_at(uow: Uow, workspace_id: str, paths: Collection[str]) -> Sequence[File]:
    query = select(File).where(File.workspace_id == workspace_id, File.path.in_(paths))
    return (await uow.db.scalars(query)).all()


async def read_page(
    desk: Desk,
    file: File,
    offset: int = 0,
    limit: int = PAGE_BYTES,
    encoding: ContentEncoding = ContentEncoding.TEXT,
) -> FilePage:
    """A page of text ends on a whole character."""
    if file.encoding is None and encoding is ContentEncoding.TEXT:
        return FilePage(file, None, None)
    page = bytearray()
    async with aclosing(bytes_of(desk, file, min(offset, file.size))) as chunks:
        async for chunk in chunks:
            page += chunk
            if len(page) > limit:
                break
    is_last, content = len(page) <= limit, bytes(page[:limit])
    if encoding is ContentEncoding.BASE64:
        return FilePage(file, b64encode(content).decode(), None if is_last else offset + limit)
    decoder = codecs.getincrementaldecoder(file.encoding or "utf-8")("replace")
    text = decoder.decode(content, final=is_last)
    return FilePage(file, text, None if is_last else offset + limit - len(decoder.getstate()[0]))


async def bytes_of(desk: Desk, file: File, start: int = 0) -> AsyncGenerator[bytes]:
    is_archived = file.archived_size is not None
    try:
        async with aclosing(desk.files.stream(file.store_key, 0 if is_archived else start)) as stored:
            async for chunk in decompressed(stored, start) if is_archived else stored:
                yield chunk
                start += len(chunk)
    except FileNotFoundError:
        # Retention or a purge may have taken it since its row was read.
        async with desk.read() as uow:
            now = await uow.db.get(File, (file.workspace_id, file.path))
        if now is None or now.key == file.key:
            raise NotFound(f"{file.path} is no longer in the file store") from None
        async for chunk in bytes_of(desk, now, start):
            yield chunk


async def _file_at(uow: Uow, workspace_id: str, path: str) -> File | None:
    """The file there, else the last one that moved from there into a report's folder."""
    moved = (
        select(File).filter_by(workspace_id=workspace_id, written_as=path).order_by(File.created_at.desc())
    )
    return await uow.db.get(File, (workspace_id, path)) or await uow.db.scalar(moved.limit(1))


async def _list_folder(uow: Uow, workspace_id: str, folder: str, after: str | None) -> FolderPage:
    """By name, backwards, which puts the newest report first. It skips over what subfolders hold."""

    def entry_before(bound: Any) -> ScalarSelect[str]:
        name = func.substring(func.substr(File.path, len(folder) + 2), "^[^/]+/?")
        earlier = select(func.concat(f"{folder}/", name).collate("C")).where(
            within(workspace_id, folder), File.path < bound
        )
        return earlier.order_by(File.path.desc()).limit(1).scalar_subquery()

    walk = select(entry_before(after or f"{folder}0").label("path")).cte(recursive=True)
    walk = walk.union_all(select(entry_before(walk.c.path)).where(walk.c.path.is_not(None)))
    found = select(walk.c.path).where(walk.c.path.is_not(None)).limit(FOLDER_PAGE + 1)
    paths = (await uow.db.scalars(found)).all()
    shown = paths[:FOLDER_PAGE]
    files = {file.path: file for file in await files_at(uow, workspace_id, shown)}
    return FolderPage([(path, files.get(path)) for path in shown], shown[-1] if paths != shown else None)
