"""POST /v1/traces. A 200 means that the spans are committed."""

import asyncio
import gzip
import io
import zlib

from starlette.requests import Request
from starlette.responses import Response

from nightdesk.api.faults import mask
from nightdesk.api.http.bodies import MAX_BODY_BYTES, limited
from nightdesk.api.http.errors import STATUS_OF_REFUSAL, headers_for
from nightdesk.api.http.site import credentials_of, site_of
from nightdesk.domain.access.authentication import authenticate
from nightdesk.domain.access.rights import Right
from nightdesk.domain.agents.acting import InNamedWorkspace, named_workspace_id
from nightdesk.domain.refusals import Invalid, LimitReached, Refusal
from nightdesk.domain.traces.conventions import Span
from nightdesk.domain.traces.intake import Rejections, take_spans

PROTOBUF, JSON = "application/x-protobuf", "application/json"
WORKSPACE_HEADER = "x-nightdesk-workspace"
# Past this many at once, exporters are told to come back. They do so by themselves.
MAX_EXPORTS_IN_HAND = 64
# Few enough to leave memory and connections for everyone else.
_EXPORTS_AT_WORK = 3
# A sender that has vanished must not keep its place among them.
_BODY_SECONDS = 60


class Declined(Exception):
    """Its arguments are an HTTP status and a message."""


class TracesEndpoint:
    def __init__(self) -> None:
        self._in_hand = 0
        self._at_work = asyncio.Semaphore(_EXPORTS_AT_WORK)

    async def export(self, request: Request) -> Response:
        from nightdesk.api.otlp import wire  # Only a server that gets traces pays for protobuf.

        as_json = _media_type(request) == JSON
        media_type = JSON if as_json else PROTOBUF
        try:
            return Response(wire.success(await self._take(request), as_json=as_json), media_type=media_type)
        except Declined as declined:
            status, message = declined.args
        except Refusal as refusal:
            status, message = STATUS_OF_REFUSAL[refusal.code], refusal.message
        except Exception as error:
            # Exporters retry a 503, and drop their spans on a 500.
            code, message = mask(error, request.state.request_id)
            status = 503 if code == "UNAVAILABLE" else 500
        return failure(request, status, message)

    async def _take(self, request: Request) -> Rejections:
        desk = site_of(request).desk
        actor = await authenticate(desk, credentials_of(request))
        async with desk.read() as uow:
            named = InNamedWorkspace.parse({"workspace": request.headers.get(WORKSPACE_HEADER)})
            workspace_id = await named_workspace_id(uow, actor, named, Right.RECORD)
        if _media_type(request) not in (PROTOBUF, JSON):
            raise Declined(415, f"Content-Type must be {PROTOBUF} or {JSON}")
        if self._in_hand >= MAX_EXPORTS_IN_HAND:
            raise Declined(503, "the server is busy with other exports; try again")
        self._in_hand += 1
        try:
            body = await _body(request)
            rejections = Rejections()
            async with self._at_work:
                if spans := await asyncio.to_thread(_spans, request, body, rejections):
                    async with desk.write() as uow:
                        await take_spans(uow, actor, workspace_id, spans, rejections)
            return rejections
        finally:
            self._in_hand -= 1


def failure(request: Request, status: int, message: str) -> Response:
    from nightdesk.api.otlp import wire

    as_json = _media_type(request) == JSON
    body = wire.failure(message, as_json=as_json)
    return Response(body, status, headers_for(status), JSON if as_json else PROTOBUF)


async def _body(request: Request) -> bytes:
    try:
        async with asyncio.timeout(_BODY_SECONDS):
            return await Request(request.scope, limited(request, request.receive)).body()
    except TimeoutError:
        raise Declined(503, f"the export did not arrive within {_BODY_SECONDS} s; try again") from None


def _media_type(request: Request) -> str:
    return request.headers.get("content-type", "").partition(";")[0].strip().lower()


def _spans(request: Request, body: bytes, rejections: Rejections) -> list[Span]:
    from nightdesk.api.otlp import wire

    encoding = request.headers.get("content-encoding", "").strip().lower()
    if encoding not in ("", "identity", "gzip"):
        raise Declined(415, "Content-Encoding must be gzip, or left out")
    inflated = _inflate(body) if encoding == "gzip" else body
    return wire.read_spans(inflated, rejections, as_json=_media_type(request) == JSON)


def _inflate(body: bytes) -> bytes:
    try:
        inflated = gzip.GzipFile(fileobj=io.BytesIO(body)).read(MAX_BODY_BYTES + 1)
    except (OSError, EOFError, zlib.error) as error:
        raise Invalid(f"the body is not gzip: {error}") from None
    if len(inflated) > MAX_BODY_BYTES:
        raise LimitReached(f"an export may inflate to at most {MAX_BODY_BYTES} bytes")
    return inflated
