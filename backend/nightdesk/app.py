"""Puts the server together: its services, its doors, and what a start does."""

from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass
from pathlib import Path

from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.middleware import Middleware
from starlette.routing import Mount, Route, WebSocketRoute

from nightdesk.api.graphql.view import GraphQLEndpoint
from nightdesk.api.http import exports, files, probes
from nightdesk.api.http.errors import refusal_response
from nightdesk.api.http.guard import Guard
from nightdesk.api.http.metrics import Metrics
from nightdesk.api.http.observing import Observing
from nightdesk.api.http.sign_in import follow_sign_in_link
from nightdesk.api.http.site import Site
from nightdesk.api.http.spa import Spa
from nightdesk.api.http.throttling import Throttling
from nightdesk.api.mcp.endpoint import McpEndpoint
from nightdesk.api.otlp import endpoint as otlp
from nightdesk.api.throttle import Rate, Throttle
from nightdesk.domain.demo.filling import fill_demo
from nightdesk.domain.desk import Desk
from nightdesk.domain.people import accounts
from nightdesk.domain.people.first_start import command_line_token, first_admin
from nightdesk.domain.people.sessions import make_sign_in_link
from nightdesk.domain.refusals import Refusal
from nightdesk.domain.routines.uptime import recording_uptime
from nightdesk.infra import redis
from nightdesk.infra.changes import Changes
from nightdesk.infra.database import Database
from nightdesk.infra.encryption import KEY_FILE, Vault
from nightdesk.infra.files.bucket import Bucket
from nightdesk.infra.files.opening import open_file_store
from nightdesk.infra.jobs import JobQueue


@asynccontextmanager
async def open_desk(
    *,
    database_url: str,
    redis_url: str,
    data_dir: Path,
    secret_key: str | None = None,
    bucket: Bucket | None = None,
) -> AsyncIterator[Desk]:
    """Connects and migrates. Raises `StartError` where it cannot."""
    async with AsyncExitStack() as stack:
        database = Database(database_url)
        stack.push_async_callback(database.close)
        await database.migrate()
        client = await redis.connect(redis_url)
        stack.push_async_callback(client.aclose)
        jobs = JobQueue(client)
        stack.push_async_callback(jobs.close)
        yield Desk(
            database,
            await open_file_store(data_dir, bucket),
            await stack.enter_async_context(Changes(client)),
            jobs,
            Vault(data_dir / KEY_FILE, secret_key),
            data_dir,
        )


def create_app(
    desk: Desk,
    *,
    public_url: str | None,
    rate: Rate | None = None,
    metrics_token: str | None = None,
    process: int = 1,
) -> Starlette:
    graphql, mcp = GraphQLEndpoint(), McpEndpoint()
    throttle, metrics = Throttle(rate or Rate()), Metrics(metrics_token, process)

    @asynccontextmanager
    async def lifespan(_: Starlette) -> AsyncIterator[None]:
        async with mcp.running(), recording_uptime(desk):
            yield

    app = Starlette(
        routes=[
            Route("/graphql", graphql, methods=["GET", "POST"]),
            WebSocketRoute("/graphql", graphql),
            Route("/mcp", mcp),
            Route("/mcp/", mcp),
            Route("/v1/traces", otlp.TracesEndpoint().export, methods=["POST"]),
            Route("/files/{workspace_id}/{path:path}", files.download),
            Route("/files/{path:path}", files.upload, methods=["PUT"]),
            Route("/files/{path:path}", files.discard, methods=["DELETE"]),
            Route("/exports/{workspace_id}/reports.{format}", exports.export_reports),
            Route("/sign-in/{secret}", follow_sign_in_link),
            Route("/healthz", probes.healthz),
            Route("/readyz", probes.readyz),
            Route("/metrics", metrics.scrape),
            Mount("/", Spa()),
        ],
        middleware=[
            Middleware(Observing, measure=metrics.measure),
            Middleware(Guard, public_url=public_url),
            Middleware(Throttling, throttle=throttle, own_formats={"/v1/traces": otlp.failure}),
        ],
        exception_handlers={Refusal: refusal_response, HTTPException: refusal_response},
        lifespan=lifespan,
    )
    app.state.site = Site(desk, public_url, throttle)
    return app


@dataclass(frozen=True)
class Welcome:
    handle: str
    token: str
    # None once the admin has a password.
    sign_in_path: str | None


async def prepare(desk: Desk, *, known_token: str | None, demo: bool) -> Welcome:
    async with desk.write() as uow:
        admin = await first_admin(uow)
        if demo:
            await fill_demo(uow, admin)
        token = await command_line_token(uow, admin, known_token)
        path = None if admin.user.password_hash else await make_sign_in_link(uow, admin.user)
    return Welcome(admin.user.handle, token, path)


async def reset_password(desk: Desk, handle: str) -> str:
    async with desk.write() as uow:
        return await accounts.reset_password(uow, handle)
