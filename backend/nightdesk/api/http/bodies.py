"""The limit on a request's body, and parsing that does not hold up other requests."""

import asyncio
import re
from collections.abc import AsyncIterator, Mapping
from contextlib import suppress
from typing import Any, TypeVar

from starlette.requests import ClientDisconnect, HTTPConnection
from starlette.types import Message, Receive

from nightdesk.domain.inputs import Input
from nightdesk.domain.refusals import LimitReached, Refusal

# Room for 10 MB of content in JSON's longest spelling, six bytes for one.
MAX_BODY_BYTES = 64 * 1024 * 1024
_LARGE_BODY_BYTES = 64 * 1024
# Room for a sync of the most items. Once parsed, a value of three bytes takes twenty times that.
MAX_JSON_VALUES = 1_000_000
_JSON_STRING = re.compile(rb'"(?:[^"\\]++|\\.)*+"?', re.DOTALL)

AnyInput = TypeVar("AnyInput", bound=Input)


def limited(
    request: HTTPConnection, receive: Receive, limit: int = MAX_BODY_BYTES, refusal: Refusal | None = None
) -> Receive:
    refusal = refusal or LimitReached(f"a request's body may be at most {limit} bytes")
    if int(request.headers.get("content-length", 0)) > limit:
        raise refusal
    request.state.received = 0

    async def receive_within_limit() -> Message:
        message = await receive()
        request.state.received += len(message.get("body", b""))
        if request.state.received > limit:
            raise refusal
        return message

    return receive_within_limit


def limited_json(request: HTTPConnection, receive: Receive) -> Receive:
    """`limited`, for a body that will be parsed as JSON."""
    receive, chunks = limited(request, receive), []

    async def receive_few_values() -> Message:
        message = await receive()
        chunks.append(message.get("body", b""))
        if not message.get("more_body"):
            if request.state.received > MAX_JSON_VALUES:
                await asyncio.to_thread(require_few_values, b"".join(chunks))
            chunks.clear()
        return message

    return receive_few_values


def require_few_values(json: bytes, most: int = MAX_JSON_VALUES) -> None:
    """Counts without parsing. The JSON must then be read as UTF-8, as it is here."""

    def values_in(text: bytes) -> int:
        return sum(map(text.count, (b",", b"[", b"{")))

    if values_in(json) <= most:
        return
    # A value has two strings at most: its key and itself.
    bare, strings = _JSON_STRING.subn(b"", json, 2 * most + 1)
    if strings > 2 * most or values_in(bare) > most:
        raise LimitReached(f"a request's body may hold at most {most} JSON values")


async def hear_out(request: HTTPConnection, body: AsyncIterator[bytes]) -> None:
    """Closing on a client that is still sending would give it a reset, and not the reason for a refusal."""
    if request.headers.get("connection") == "close" and "expect" not in request.headers:
        with suppress(ClientDisconnect):
            async for _ in body:
                pass


async def parse(request: HTTPConnection, model: type[AnyInput], values: Mapping[str, Any]) -> AnyInput:
    # Looking for credentials in megabytes takes a while, and lets other threads run.
    if getattr(request.state, "received", 0) > _LARGE_BODY_BYTES:
        return await asyncio.to_thread(model.parse, values)
    return model.parse(values)
