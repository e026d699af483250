"""An agent writes new files in its own folder, to submit them with a report."""

import asyncio
import hashlib
from base64 import b64decode
from collections.abc import AsyncGenerator, AsyncIterator
from enum import StrEnum, auto
from typing import Annotated, Self

from pydantic import BeforeValidator, PrivateAttr, model_validator
from sqlalchemy import ColumnElement, and_, delete, func, select

from nightdesk.domain.access.rights import Actor
from nightdesk.domain.agents.acting import AsAgent, acting_agent
from nightdesk.domain.agents.models import Agent
from nightdesk.domain.desk import Desk, Uow
from nightdesk.domain.files.kinds import is_text
from nightdesk.domain.files.models import File, Storage
from nightdesk.domain.files.orphans import remove_after_commit
from nightdesk.domain.files.paths import WorkspacePath, own_path
from nightdesk.domain.files.quota import charge, over_quota, storage_of
from nightdesk.domain.files.storing import claim, uncount
from nightdesk.domain.inputs import encodable
from nightdesk.domain.refusals import Conflict, NotFound
from nightdesk.infra.files import CHUNK_BYTES
from nightdesk.infra.files.redacting import Redactor, encoding_of
from nightdesk.infra.ids import new_id

MAX_INLINE_BYTES = 10 * 1024 * 1024


class ContentEncoding(StrEnum):
    """How content is spelt: as text, or as the base64 of any bytes."""

    TEXT = auto()
    BASE64 = auto()


class OwnFile(AsAgent):
    path: WorkspacePath
    """A name such as `chart.png`, which goes in your own folder, or a whole path under `reports/{you}/`."""


class FileWriteInput(OwnFile):
    content: Annotated[str, BeforeValidator(encodable)]
    """At most 10 MB. Send larger files with PUT /files/{path}."""
    encoding: ContentEncoding = ContentEncoding.TEXT
    """Text by default; base64 for an image or any other binary file."""
    _bytes: bytes = PrivateAttr()

    @model_validator(mode="after")
    def _decode(self) -> Self:
        try:
            as_text = self.encoding is ContentEncoding.TEXT
            self._bytes = (
                self.content.encode() if as_text else b64decode("".join(self.content.split()), validate=True)
            )
        except ValueError:
            raise ValueError("content must be valid base64") from None
        if len(self._bytes) > MAX_INLINE_BYTES:
            raise ValueError(f"content {inline_limit(len(self._bytes))}")
        return self

    async def chunks(self) -> AsyncGenerator[bytes]:
        for start in range(0, len(self._bytes), CHUNK_BYTES):
            yield self._bytes[start : start + CHUNK_BYTES]


def inline_limit(size: int) -> str:
    return f"must be at most {MAX_INLINE_BYTES} bytes (10 MB), and has {size}"


async def write_file(uow: Uow, actor: Actor, input: FileWriteInput) -> File:
    """Writes a new file in the agent's own folder, to attach to a report. It is safe to repeat."""
    agent = await acting_agent(uow, actor, input)
    path, storage = own_path(agent, input.path), await storage_of(uow, agent.workspace_id)
    return await _keep(uow, agent, await _receive(uow.desk, storage, path, input.chunks()))


async def upload_file(
    desk: Desk, actor: Actor, input: OwnFile, chunks: AsyncIterator[bytes], announced_size: int
) -> File:
    """`write_file` for any size. No transaction is open while the bytes arrive."""
    async with desk.write() as uow:
        agent = await acting_agent(uow, actor, input)
        path, storage = own_path(agent, input.path), await storage_of(uow, agent.workspace_id)
        _require_room(storage, announced_size)
    file = await _receive(desk, storage, path, chunks)
    async with desk.write() as uow:
        return await _keep(uow, agent, file)


async def discard_file(uow: Uow, actor: Actor, input: OwnFile) -> None:
    """Removes a file that the agent wrote and has not submitted."""
    agent = await acting_agent(uow, actor, input)
    named = {"workspace_id": agent.workspace_id, "path": own_path(agent, input.path)}
    file = await uow.db.scalar(delete(File).filter_by(**named).returning(File))
    if file is None:
        raise NotFound("file not found")
    if file.report_id:
        raise Conflict("a submitted file never changes")
    remove_after_commit(uow, actor.organisation_id, agent.workspace_id, [file])
    await uncount(uow, agent.workspace_id, [file])


async def lock_folder(uow: Uow, agent: Agent) -> None:
    """Takes turns with the agent's other calls that name files in its subfolders."""
    await uow.db.execute(select(func.pg_advisory_xact_lock(func.hashtextextended(agent.id, 0))))


def within(workspace_id: str, folder: str) -> ColumnElement[bool]:
    # "0" is the character after "/".
    return and_(File.workspace_id == workspace_id, File.path > f"{folder}/", File.path < f"{folder}0")


async def _receive(desk: Desk, storage: Storage, path: str, chunks: AsyncIterator[bytes]) -> File:
    """Stores the bytes under a key of their own. No row owns them yet."""
    file = File(workspace_id=storage.workspace_id, path=path, key=f"uploads/{new_id('fil')}", size=0)
    digest = hashlib.sha256()

    async def measured() -> AsyncGenerator[bytes]:
        async for chunk in _redacted(file, _in_full_chunks(chunks)):
            file.size += len(chunk)
            _require_room(storage, file.size)
            digest.update(chunk)
            yield chunk

    await desk.files.put(file.store_key, measured())
    file.digest = digest.digest()
    return file


async def _keep(uow: Uow, agent: Agent, file: File) -> File:
    await lock_folder(uow, agent)
    file.created_at = uow.now
    names = file.path.split("/")
    submitted = select(File.path).where(
        within(file.workspace_id, "/".join(names[:3])), File.report_id.is_not(None)
    )
    in_a_report = await uow.db.scalar(submitted.limit(1))
    if not in_a_report and await claim(uow, file):
        await charge(uow, file)
        return file
    await uow.desk.files.delete(file.store_key)
    earlier = await uow.db.get(File, (file.workspace_id, file.path))
    if earlier and earlier.digest == file.digest:
        return earlier
    taken = "is in the folder of a submitted report" if in_a_report else "already exists"
    raise Conflict(
        f"{file.path} {taken}, and what is written never changes; choose another path", field="path"
    )


def _require_room(storage: Storage, size: int) -> None:
    """An early look, which spares the disk. `charge` has the last word."""
    if storage.used_bytes + size > storage.quota_bytes:
        raise over_quota(size, storage.used_bytes, storage.quota_bytes)


async def _in_full_chunks(chunks: AsyncIterator[bytes]) -> AsyncGenerator[bytes]:
    held = bytearray()
    async for chunk in chunks:
        held += chunk
        if len(held) >= CHUNK_BYTES:
            yield bytes(held)
            held.clear()
    yield bytes(held)


async def _redacted(file: File, chunks: AsyncIterator[bytes]) -> AsyncGenerator[bytes]:
    head = await anext(chunks)
    encoding = encoding_of(head)
    if is_text(file.path, head.decode(encoding, "replace")):
        file.encoding, redactor = encoding, Redactor(encoding)
        yield await asyncio.to_thread(redactor.feed, head)
        async for chunk in chunks:
            yield await asyncio.to_thread(redactor.feed, chunk)
        yield await asyncio.to_thread(redactor.finish)
    else:
        yield head
        async for chunk in chunks:
            yield chunk
