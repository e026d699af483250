"""What every request passes first: a request id, the cross-site check, and the security headers."""

from urllib.parse import urlsplit

from starlette.datastructures import Headers, MutableHeaders
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from nightdesk.api.http.errors import error_response, fault_response
from nightdesk.domain.refusals import ErrorCode
from nightdesk.infra.ids import new_id
from nightdesk.infra.logs import REQUEST_ID

_PAGE_POLICY = (
    "default-src 'self'; img-src 'self' data:; object-src 'none'; base-uri 'none'; form-action 'self'; "
    "frame-ancestors 'none'"
)
_DEFAULT_HEADERS = {
    "content-security-policy": _PAGE_POLICY,
    "x-content-type-options": "nosniff",
    "referrer-policy": "same-origin",
    "cross-origin-resource-policy": "same-origin",
    "cross-origin-opener-policy": "same-origin",
    "cache-control": "no-store",
}


class Guard:
    def __init__(self, app: ASGIApp, public_url: str | None) -> None:
        self._app = app
        self._public_host = urlsplit(public_url).netloc.lower() if public_url else None

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            return await self._app(scope, receive, send)
        request_id = scope.setdefault("state", {})["request_id"] = new_id("req")
        REQUEST_ID.set(request_id)
        started = False

        async def send_with_headers(message: Message) -> None:
            nonlocal started
            if message["type"] == "http.response.start":
                started = True
                headers = MutableHeaders(scope=message)
                headers["x-request-id"] = request_id
                for name, value in _DEFAULT_HEADERS.items():
                    headers.setdefault(name, value)
            await send(message)

        if self._is_cross_site(scope):
            if scope["type"] == "websocket":
                return await send({"type": "websocket.close", "code": 1008})
            refusal = error_response(403, ErrorCode.FORBIDDEN, "cross-site requests are refused")
            return await refusal(scope, receive, send_with_headers)
        try:
            await self._app(scope, receive, send_with_headers)
        except Exception as error:
            if started or scope["type"] != "http":
                raise
            await fault_response(error, request_id)(scope, receive, send_with_headers)

    def _is_cross_site(self, scope: Scope) -> bool:
        headers = Headers(scope=scope)
        # Following a link from elsewhere is fine: no GET changes anything without a secret in its path.
        if scope.get("method") == "GET" and headers.get("sec-fetch-mode") == "navigate":
            return False
        if site := headers.get("sec-fetch-site"):
            return site not in ("same-origin", "none")
        if (origin := headers.get("origin")) is None:
            return False
        return origin.lower().partition("://")[2] not in (headers.get("host", "").lower(), self._public_host)
