"""The file store: bytes under keys such as `wsp_…/reports/sentinel/….md`, in a folder or a bucket."""

from collections.abc import AsyncGenerator, AsyncIterator, Mapping
from datetime import datetime
from typing import Protocol

CHUNK_BYTES = 256 * 1024


class StoreUnavailable(OSError):
    """A bucket gave no answer, or an error of its own."""


class FileStore(Protocol):
    async def put(self, key: str, content: bytes | AsyncIterator[bytes]) -> None:
        """All or nothing. Once this returns, the whole file survives a power cut."""

    async def put_all(self, contents: Mapping[str, bytes]) -> None:
        """`put` for many small files, by key."""

    def stream(self, key: str, start: int = 0) -> AsyncGenerator[bytes]:
        """Raises `FileNotFoundError` where there is no such key."""

    async def delete(self, key: str) -> None: ...

    async def delete_folder(self, key: str) -> None: ...

    def keys_written_before(self, folder: str, time: datetime) -> AsyncIterator[list[str]]:
        """In batches."""
