from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response

from nightdesk.api.http.site import site_of


async def healthz(_: Request) -> Response:
    return PlainTextResponse("ok")


async def readyz(request: Request) -> Response:
    """Ready means that agents can report, which takes the database and not Redis."""
    if await site_of(request).desk.database.answers():
        return PlainTextResponse("ok")
    return PlainTextResponse("the database does not answer", 503)
