"""`/files/…`: uploads and downloads, streamed."""

import re
from collections.abc import AsyncGenerator, AsyncIterator
from pathlib import PurePosixPath
from urllib.parse import quote

from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse, Response, StreamingResponse

from nightdesk.api.http.bodies import hear_out
from nightdesk.api.http.site import credentials_of, site_of
from nightdesk.domain.access.authentication import authenticate
from nightdesk.domain.files.kinds import FileType, kind_of
from nightdesk.domain.files.models import File
from nightdesk.domain.files.reading import bytes_of, fetch_file
from nightdesk.domain.files.writing import OwnFile, discard_file, upload_file
from nightdesk.domain.refusals import Invalid, Refusal

# Nothing that an agent wrote runs in our origin.
_SANDBOXED = "sandbox; default-src 'none'"
# A browser shows no PDF in a sandbox. Its viewer has an origin of its own, and the type is never sniffed.
_EMBEDDED_PDF = "default-src 'none'; frame-ancestors 'self'"


async def download(request: Request) -> Response:
    desk = site_of(request).desk
    actor = await authenticate(desk, credentials_of(request))
    async with desk.read() as uow:
        file = await fetch_file(uow, actor, request.path_params["workspace_id"], request.path_params["path"])
    type, media_type = kind_of(file.path)
    is_embedded = type is FileType.PDF and "inline" in request.query_params
    headers = {
        "content-type": f"{media_type}; charset={_charset(file)}" if file.encoding else media_type,
        "content-disposition": disposition("inline" if is_embedded else "attachment", _name_of(file)),
        "content-security-policy": _EMBEDDED_PDF if is_embedded else _SANDBOXED,
    }
    # An automatic report may be rewritten while it is read. An upload never is.
    if file.digest:
        headers["content-length"] = str(file.size)
    if request.method == "HEAD":
        return StreamingResponse([], headers=headers)
    chunks = bytes_of(desk, file)
    # Read before the status is sent, so that a missing file is an error and not an empty download.
    return StreamingResponse(_chained(await anext(chunks, b""), chunks), headers=headers)


async def upload(request: Request) -> Response:
    desk = site_of(request).desk
    actor = await authenticate(desk, credentials_of(request))
    body = request.stream()
    try:
        size = int(request.headers.get("content-length", 0))
        file = await upload_file(desk, actor, _own_file(request), body, size)
    except ClientDisconnect:
        raise Invalid("the upload broke off") from None
    except Refusal:
        await hear_out(request, body)
        raise
    return JSONResponse({"path": file.path, "size": file.size, "type": kind_of(file.path).type}, 201)


async def discard(request: Request) -> Response:
    desk = site_of(request).desk
    actor = await authenticate(desk, credentials_of(request))
    async with desk.write() as uow:
        await discard_file(uow, actor, _own_file(request))
    return Response(status_code=204)


def disposition(kind: str, name: str) -> str:
    """The plain name is for clients such as curl, which do not read the encoded one."""
    plain = re.sub(r"[^\w .()-]", "_", name, flags=re.ASCII)
    return f"{kind}; filename=\"{plain}\"; filename*=UTF-8''{quote(name)}"


def _own_file(request: Request) -> OwnFile:
    speaker = {name: value for name, value in request.query_params.items() if name != "org"}
    return OwnFile.parse(speaker | request.path_params)


def _name_of(file: File) -> str:
    """A report in a folder is named after the folder: a heap of `report.md` helps nobody."""
    path = PurePosixPath(file.path)
    if file.report_id and len(path.parts) == 4 and path.name.startswith("report."):
        return path.parent.name + path.name.removeprefix("report")
    return path.name


def _charset(file: File) -> str:
    return "utf-8" if file.encoding == "utf-8" else "utf-16"


async def _chained(first: bytes, rest: AsyncIterator[bytes]) -> AsyncGenerator[bytes]:
    yield first
    async for chunk in rest:
        yield chunk
