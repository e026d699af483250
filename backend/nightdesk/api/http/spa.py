"""Serves the bundle. It holds no data, so it needs no sign-in."""

import mimetypes
from pathlib import Path

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response
from starlette.staticfiles import StaticFiles
from starlette.types import Receive, Scope, Send
from starlette.websockets import WebSocketClose

BUNDLE = Path(__file__).parents[2] / "static"


class Spa(StaticFiles):
    def __init__(self) -> None:
        super().__init__(directory=BUNDLE, check_dir=False)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "websocket":
            return await WebSocketClose()(scope, receive, send)
        await super().__call__(scope, receive, send)

    async def get_response(self, path: str, scope: Scope) -> Response:
        if scope["method"] not in ("GET", "HEAD") or path.startswith((".well-known", "files/", "v1/")):
            raise HTTPException(404)
        if path.startswith("assets/"):
            return await self._asset(path, scope)
        try:
            response = await super().get_response(path, scope)
        except HTTPException:
            response = await super().get_response("index.html", scope)
        response.headers["cache-control"] = "no-cache"
        return response

    async def _asset(self, path: str, scope: Scope) -> Response:
        compressed = path.endswith((".js", ".css")) and "gzip" in Request(scope).headers.get(
            "accept-encoding", ""
        )
        response = await super().get_response(f"{path}.gz" if compressed else path, scope)
        # An asset's name holds the hash of its content.
        response.headers.update(
            {"cache-control": "public, max-age=31536000, immutable", "vary": "accept-encoding"}
        )
        if compressed:
            response.headers.update(
                {"content-encoding": "gzip", "content-type": mimetypes.guess_type(path)[0] or ""}
            )
        return response
