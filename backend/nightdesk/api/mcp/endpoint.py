"""`/mcp`. Its library is a fifth of a start's time and memory, so the first call loads it."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib import import_module

from starlette.requests import Request
from starlette.types import ASGIApp, Receive, Scope, Send

from nightdesk.api.http.bodies import limited_json
from nightdesk.api.http.site import credentials_of, site_of
from nightdesk.domain.access.authentication import Credentials, authenticate
from nightdesk.infra.tasks import stop


class McpEndpoint:
    _handler: asyncio.Future[ASGIApp]

    def __init__(self) -> None:
        self._wanted = asyncio.Event()

    @asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        self._handler = asyncio.get_running_loop().create_future()
        serving = asyncio.create_task(self._serve())
        try:
            yield
        finally:
            await stop(serving)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        request = Request(scope)
        request.state.actor = await authenticate(
            site_of(request).desk, Credentials(credentials_of(request).token)
        )
        self._wanted.set()
        handler = await asyncio.shield(self._handler)
        await handler(scope, limited_json(request, receive), send)

    async def _serve(self) -> None:
        await self._wanted.wait()
        try:
            server = await asyncio.to_thread(import_module, "nightdesk.api.mcp.server")
        except Exception as error:
            return self._handler.set_exception(error)
        sessions = server.session_manager()
        async with sessions.run():
            self._handler.set_result(sessions.handle_request)
            await asyncio.Event().wait()
