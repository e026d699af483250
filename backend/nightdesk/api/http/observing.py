"""A log line and a measurement for each request. They name its route, as a path may hold a secret."""

import logging
import time
from collections.abc import Callable

from starlette.types import ASGIApp, Message, Receive, Scope, Send

log = logging.getLogger("nightdesk.requests")


class Observing:
    def __init__(self, app: ASGIApp, measure: Callable[[str, int, float], None]) -> None:
        self._app, self._measure = app, measure

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        began = time.perf_counter()

        async def observe_and_send(message: Message) -> None:
            # Until the answer begins, since an event stream never ends.
            if message["type"] == "http.response.start":
                seconds, status = time.perf_counter() - began, message["status"]
                route = getattr(scope.get("route"), "path", "") or "other"
                self._measure(route, status, seconds)
                fields = {"route": route, "status": status, "ms": round(seconds * 1000, 1)}
                log.info(scope["method"], extra={"fields": fields})
            await send(message)

        await self._app(scope, receive, observe_and_send)
