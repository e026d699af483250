import asyncio
from collections.abc import AsyncGenerator, AsyncIterator, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from typing import Self

from nightdesk.infra.errors import StartError
from nightdesk.infra.files import StoreUnavailable

# The client's timeout covers a whole response, so a slow reader gets a file as many short ones.
_RANGE_BYTES = 4 * 1024 * 1024
# S3 takes 10,000 parts, which makes the largest file 80 GB.
_PART_BYTES = 8 * 1024 * 1024


@dataclass(frozen=True)
class Bucket:
    url: str
    access_key_id: str
    secret_access_key: str = field(repr=False)
    endpoint: str | None = None
    region: str = "us-east-1"


@contextmanager
def _reaching() -> Iterator[None]:
    from obstore.exceptions import GenericError

    try:
        yield
    except GenericError as error:
        raise StoreUnavailable(str(error)) from error


class BucketStore:
    def __init__(self, bucket: Bucket) -> None:
        from obstore.store import S3Store

        self._store = S3Store.from_url(
            bucket.url,
            config={"endpoint": bucket.endpoint} if bucket.endpoint else None,
            region=bucket.region,
            access_key_id=bucket.access_key_id,
            secret_access_key=bucket.secret_access_key,
            client_options={"allow_http": True, "timeout": timedelta(minutes=2)},
            retry_config={"max_retries": 4, "retry_timeout": timedelta(seconds=20)},
        )

    @classmethod
    async def open(cls, bucket: Bucket) -> Self:
        """Fails at the start, and not at the night's first report."""
        try:
            store = cls(bucket)
            await store.put("writable", b"")
            await store.delete("writable")
            return store
        except Exception as error:
            cause = " ".join(str(error).partition("Debug source")[0].split())
            raise StartError(f"Cannot write to the bucket {bucket.url}: {cause[:400]}") from error

    async def put(self, key: str, content: bytes | AsyncIterator[bytes]) -> None:
        with _reaching():
            await self._store.put_async(key, content, chunk_size=_PART_BYTES, max_concurrency=2)

    async def put_all(self, contents: Mapping[str, bytes]) -> None:
        await asyncio.gather(*(self.put(key, content) for key, content in contents.items()))

    async def stream(self, key: str, start: int = 0) -> AsyncGenerator[bytes]:
        with _reaching():
            size = (await self._store.head_async(key))["size"]
            for position in range(start, size, _RANGE_BYTES):
                end = min(position + _RANGE_BYTES, size)
                yield bytes(await self._store.get_range_async(key, start=position, end=end))

    async def delete(self, key: str) -> None:
        with _reaching():
            await self._store.delete_async(key)

    async def delete_folder(self, key: str) -> None:
        async for batch in self._store.list(f"{key}/", chunk_size=1000):
            await self._store.delete_async([entry["path"] for entry in batch])

    async def keys_written_before(self, folder: str, time: datetime) -> AsyncIterator[list[str]]:
        async for batch in self._store.list(f"{folder}/", chunk_size=1000):
            yield [entry["path"] for entry in batch if entry["last_modified"] < time]
