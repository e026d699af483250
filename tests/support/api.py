"""An API in the tests' event loop."""

import asyncio
import socket
from contextlib import asynccontextmanager, closing

import httpx2
import uvicorn

from nightdesk.app import create_app
from tests.support.caller import PATIENCE_SECONDS, until


@asynccontextmanager
async def serving(desk, **options):
    """Yields a client that keeps no cookies. Its `.server` is uvicorn's."""
    listener = socket.create_server(("127.0.0.1", 0))
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    app = create_app(desk, public_url=None, **options)
    server = uvicorn.Server(uvicorn.Config(app, log_config=None, timeout_graceful_shutdown=1))
    served = asyncio.create_task(server.serve([listener]))
    await until(lambda: server.started)
    try:
        async with httpx2.AsyncClient(
            base_url=f"http://127.0.0.1:{listener.getsockname()[1]}", timeout=60
        ) as http:
            http.cookies.jar.set_cookie = lambda _: None
            http.server = server
            yield http
    finally:
        server.should_exit = True
        await served


async def status_of_unfinished(http, line, headers, end="\r\n\r\n"):
    """The status that a request gets while its body, or the end of its headers, has yet to be sent."""
    head = [f"{line} HTTP/1.1", "host: desk", *(f"{name}: {value}" for name, value in headers.items())]
    reader, writer = await asyncio.open_connection(http.base_url.host, http.base_url.port)
    with closing(writer):
        writer.write(("\r\n".join(head) + end).encode())
        return int((await asyncio.wait_for(reader.readline(), 2 * PATIENCE_SECONDS)).split()[1])
