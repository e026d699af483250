"""The file store: bytes under keys such as `wsp_…/reports/sentinel/….md`."""

import asyncio
import os
import shutil
from collections.abc import AsyncIterator
from contextlib import suppress
from datetime import datetime
from pathlib import Path

from nightdesk.infra.ids import new_id

_CHUNK_BYTES = 256 * 1024


class FileStore:
    def __init__(self, root: Path) -> None:
        root.mkdir(mode=0o700, parents=True, exist_ok=True)
        self._root = root

    async def put(self, key: str, content: bytes) -> None:
        """Once this returns, the whole file survives a power cut."""
        await asyncio.to_thread(self._put, self._path(key), content)

    async def get(self, key: str) -> bytes:
        return await asyncio.to_thread(self._path(key).read_bytes)

    async def stream(self, key: str) -> AsyncIterator[bytes]:
        with await asyncio.to_thread(self._path(key).open, "rb") as file:
            while chunk := await asyncio.to_thread(file.read, _CHUNK_BYTES):
                yield chunk

    async def delete(self, key: str) -> None:
        await asyncio.to_thread(self._path(key).unlink, missing_ok=True)

    async def delete_folder(self, key: str) -> None:
        with suppress(FileNotFoundError):
            await asyncio.to_thread(shutil.rmtree, self._path(key))

    async def keys_written_before(self, folder: str, time: datetime) -> list[str]:
        def walk() -> list[str]:
            files = (path for path in self._path(folder).rglob("*") if path.is_file())
            old = (path for path in files if path.stat().st_mtime < time.timestamp())
            return [path.relative_to(self._root).as_posix() for path in old]

        return await asyncio.to_thread(walk)

    def _path(self, key: str) -> Path:
        if any(part in ("", ".", "..") for part in key.split("/")):
            raise ValueError(f"{key!r} is not a key in the file store")
        return self._root / key

    def _put(self, path: Path, content: bytes) -> None:
        self._make_folder(path.parent)
        draft = path.with_name(f".{new_id('tmp')}")
        try:
            with draft.open("xb") as file:
                file.write(content)
                file.flush()
                os.fsync(file.fileno())
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)
        _sync_folder(path.parent)

    def _make_folder(self, folder: Path) -> None:
        if not folder.is_dir():
            self._make_folder(folder.parent)
            folder.mkdir(exist_ok=True)
            _sync_folder(folder.parent)


def _sync_folder(folder: Path) -> None:
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
