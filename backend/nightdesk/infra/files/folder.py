import asyncio
import os
import shutil
from collections.abc import AsyncGenerator, AsyncIterator, Iterator, Mapping
from contextlib import contextmanager, suppress
from datetime import datetime
from itertools import islice
from pathlib import Path
from typing import BinaryIO

from nightdesk.infra.files import CHUNK_BYTES
from nightdesk.infra.ids import new_id


class FolderStore:
    def __init__(self, root: Path) -> None:
        root.mkdir(mode=0o700, parents=True, exist_ok=True)
        self._root = root

    async def put(self, key: str, content: bytes | AsyncIterator[bytes]) -> None:
        if isinstance(content, bytes):
            return await self.put_all({key: content})
        path = self._path(key)
        with _draft_of(path) as draft:
            async for chunk in content:
                await asyncio.to_thread(draft.write, chunk)
            await asyncio.to_thread(_publish, draft, path)
        await asyncio.to_thread(sync_folder, path.parent)

    async def put_all(self, contents: Mapping[str, bytes]) -> None:
        await asyncio.to_thread(_write, {self._path(key): content for key, content in contents.items()})

    async def stream(self, key: str, start: int = 0) -> AsyncGenerator[bytes]:
        with await asyncio.to_thread(self._path(key).open, "rb") as file:
            file.seek(start)
            while chunk := await asyncio.to_thread(file.read, CHUNK_BYTES):
                yield chunk

    async def delete(self, key: str) -> None:
        await asyncio.to_thread(self._path(key).unlink, missing_ok=True)

    async def delete_folder(self, key: str) -> None:
        with suppress(FileNotFoundError):
            await asyncio.to_thread(shutil.rmtree, self._path(key))

    async def keys_written_before(self, folder: str, time: datetime) -> AsyncIterator[list[str]]:
        def walk() -> Iterator[str]:
            for parent, _, names in os.walk(self._path(folder)):
                for path in (Path(parent, name) for name in names):
                    with suppress(FileNotFoundError):
                        if path.stat().st_mtime < time.timestamp():
                            yield path.relative_to(self._root).as_posix()

        keys = walk()
        while batch := await asyncio.to_thread(lambda: list(islice(keys, 1000))):
            yield batch

    def _path(self, key: str) -> Path:
        if any(part in ("", ".", "..") for part in key.split("/")):
            raise ValueError(f"{key!r} is not a key in the file store")
        return self._root / key


def _write(contents: Mapping[Path, bytes]) -> None:
    for path, content in contents.items():
        with _draft_of(path) as draft:
            draft.write(content)
            _publish(draft, path)
    for folder in {path.parent for path in contents}:
        sync_folder(folder)


@contextmanager
def _draft_of(path: Path) -> Iterator[BinaryIO]:
    _make_folder(path.parent)
    draft = path.with_name(f".{new_id('tmp')}")
    try:
        with draft.open("xb") as file:
            yield file
    except BaseException:
        draft.unlink(missing_ok=True)
        raise


def _publish(draft: BinaryIO, path: Path) -> None:
    draft.flush()
    os.fsync(draft.fileno())
    Path(draft.name).replace(path)


def _make_folder(folder: Path) -> None:
    if not folder.is_dir():
        _make_folder(folder.parent)
        folder.mkdir(exist_ok=True)
        sync_folder(folder.parent)


def sync_folder(folder: Path) -> None:
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
