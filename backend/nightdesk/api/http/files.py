from urllib.parse import quote

from starlette.requests import Request
from starlette.responses import Response, StreamingResponse

from nightdesk.api.http.site import credentials_of, site_of
from nightdesk.domain.access.authentication import authenticate
from nightdesk.domain.files.storing import fetch_file, key_of


async def download(request: Request) -> Response:
    desk = site_of(request).desk
    actor = await authenticate(desk, credentials_of(request))
    async with desk.read() as uow:
        file = await fetch_file(uow, actor, request.path_params["workspace_id"], request.path_params["path"])
    headers = {
        "content-disposition": f"attachment; filename*=UTF-8''{quote(file.path.rpartition('/')[2])}",
        # Nothing that an agent wrote runs in our origin.
        "content-security-policy": "sandbox; default-src 'none'",
    }
    chunks = desk.files.stream(key_of(file.workspace_id, file.path))
    return StreamingResponse(chunks, headers=headers, media_type="text/markdown")
