"""The port, and the HTTP server on it."""

import asyncio
import errno
import gc
import socket
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

import uvicorn
from starlette.types import ASGIApp

from nightdesk.cli.hosting.heads import BoundedHeads
from nightdesk.infra.errors import StartError
from nightdesk.settings import Settings

if TYPE_CHECKING:
    from nightdesk.domain.desk import Desk

LARGEST_SOCKET_MESSAGE = 1024 * 1024
# How long a request in flight gets at shutdown. An event stream would never end by itself.
GRACE_SECONDS = 2


def listen(host: str, port: int) -> socket.socket:
    try:
        return socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise StartError(
                f"Port {port} on {host} is already in use. Choose another with --port."
            ) from None
        raise StartError(f"Cannot listen on {host}, port {port}: {error.strerror}.") from None


def local_url(host: str, port: int) -> str:
    """Where a program on this machine reaches the server."""
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def app_of(desk: "Desk", settings: Settings, process: int = 1) -> ASGIApp:
    from nightdesk.api.throttle import Rate
    from nightdesk.app import create_app

    return create_app(
        desk,
        public_url=settings.public_url,
        rate=Rate(settings.rate_burst or Rate.burst, settings.rate_per_second or Rate.per_second),
        metrics_token=settings.metrics_token,
        process=process,
    )


async def serve_http(app: ASGIApp, listener: socket.socket, on_ready: Callable[[], None]) -> None:
    """Serves until cancelled."""
    # At Python's 700, busy subscriptions bring on a full collection every few seconds, and each is a pause.
    gc.set_threshold(10_000)
    config = uvicorn.Config(
        app,
        lifespan="on",
        http=BoundedHeads,
        log_config=None,
        # Sign-in and invitation links travel in paths.
        access_log=False,
        log_level="warning",
        server_header=False,
        ws_max_size=LARGEST_SOCKET_MESSAGE,
        # Deflate nearly doubles the memory of each socket, for messages that are small anyway.
        ws_per_message_deflate=False,
        timeout_graceful_shutdown=GRACE_SECONDS + 3,
    )
    server = _Server(config, on_ready)
    serving = asyncio.create_task(server.serve([listener]))
    try:
        await asyncio.shield(serving)
    finally:
        server.should_exit = True
        await serving


class _Server(uvicorn.Server):
    def __init__(self, config: uvicorn.Config, on_ready: Callable[[], None]) -> None:
        super().__init__(config)
        self._on_ready = on_ready

    @contextmanager
    def capture_signals(self) -> Iterator[None]:
        """Signals are the command's business: it has more to stop than this server."""
        yield

    async def startup(self, sockets: list[socket.socket] | None = None) -> None:
        await super().startup(sockets)
        self._on_ready()

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        # To the app this is a client that left, which it handles every day; cancelling it is not.
        hang_up = asyncio.get_running_loop().call_later(GRACE_SECONDS, self._hang_up)
        await super().shutdown(sockets)
        hang_up.cancel()

    def _hang_up(self) -> None:
        for connection in list(self.server_state.connections):
            connection.transport.abort()
