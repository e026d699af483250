"""gzip over streams, in constant memory."""

import asyncio
import zlib
from collections.abc import AsyncGenerator, AsyncIterator

from nightdesk.infra.files import CHUNK_BYTES

_GZIP = 31


async def compressed(chunks: AsyncIterator[bytes]) -> AsyncGenerator[bytes]:
    packer = zlib.compressobj(wbits=_GZIP)
    async for chunk in chunks:
        yield await asyncio.to_thread(packer.compress, chunk)
    yield packer.flush()


async def decompressed(chunks: AsyncIterator[bytes], start: int = 0) -> AsyncGenerator[bytes]:
    unpacker = zlib.decompressobj(_GZIP)
    async for chunk in chunks:
        while plain := await asyncio.to_thread(unpacker.decompress, chunk, CHUNK_BYTES):
            chunk = unpacker.unconsumed_tail
            if wanted := plain[start:]:
                yield wanted
            start = max(0, start - len(plain))
    if not unpacker.eof:
        raise OSError("an archived file ends early")
