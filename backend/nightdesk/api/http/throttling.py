"""The throttle's place before every door, and its answer: 429 with Retry-After."""

from collections.abc import Callable, Mapping

from starlette.requests import Request
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from nightdesk.api.http.bodies import hear_out
from nightdesk.api.http.errors import error_response
from nightdesk.api.http.site import SESSION_COOKIE, bearer
from nightdesk.api.throttle import Throttle, Throttled

Refuse = Callable[[Request, int, str], Response]


class Throttling:
    """`own_formats` has the paths whose errors are not in GraphQL's shape."""

    def __init__(self, app: ASGIApp, throttle: Throttle, own_formats: Mapping[str, Refuse]) -> None:
        self._app, self._throttle, self._own_formats = app, throttle, own_formats

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        request = Request(scope, receive)
        if (token := bearer(request.headers.get("authorization"))) is None:
            if SESSION_COOKIE in request.cookies:
                self._throttle.note_person()
            return await self._app(scope, receive, send)
        try:
            async with self._throttle.turn(token) as leave:

                async def leave_and_send(message: Message) -> None:
                    # A download or an event stream goes at its reader's pace.
                    leave()
                    await send(message)

                await self._app(scope, receive, leave_and_send)
        except Throttled as refusal:
            await hear_out(request, request.stream())
            response = self._own_formats.get(scope["path"], _refuse)(request, 429, refusal.message)
            response.headers["retry-after"] = str(refusal.retry_after)
            await response(scope, receive, send)


def _refuse(_: Request, status: int, message: str) -> Response:
    return error_response(status, Throttled.code, message)
