"""`/graphql` over HTTP, server-sent events and WebSockets."""

import json
from contextlib import suppress
from typing import Any

from cross_web import HTTPException
from pydantic_core import PydanticSerializationError, to_json
from starlette.requests import HTTPConnection, Request
from starlette.responses import RedirectResponse, Response
from starlette.types import Receive, Scope, Send
from starlette.websockets import WebSocket
from strawberry.asgi import GraphQL
from strawberry.exceptions import ConnectionRejectionError
from strawberry.subscriptions import GRAPHQL_SSE_PROTOCOL, GRAPHQL_TRANSPORT_WS_PROTOCOL

from nightdesk.api.graphql.context import Context
from nightdesk.api.graphql.limits import MAX_LIST, longest_list
from nightdesk.api.graphql.schema import schema
from nightdesk.api.http.bodies import limited, limited_json
from nightdesk.api.http.site import bearer, credentials_of, site_of
from nightdesk.domain.access.authentication import Credentials
from nightdesk.domain.refusals import Invalid, LimitReached, Unauthenticated

# Enough to sign in.
_MAX_ANONYMOUS_BODY_BYTES = 16 * 1024


class GraphQLEndpoint(GraphQL[Context, None]):
    def __init__(self) -> None:
        super().__init__(schema, subscription_protocols=[GRAPHQL_TRANSPORT_WS_PROTOCOL, GRAPHQL_SSE_PROTOCOL])

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "websocket":
            return await super().__call__(scope, receive, send)
        request = HTTPConnection(scope)
        context = request.state.context = Context(site_of(request), request, None, credentials_of(request))
        # The caller is known before a large body is read. A bad token is a 401; a stale cookie may sign in.
        if await (context.actor() if context.credentials.token is not None else context.actor_if_any()):
            receive = limited_json(request, receive)
        else:
            receive = limited(
                request, receive, _MAX_ANONYMOUS_BODY_BYTES, Unauthenticated("sign in, or send a token")
            )
        try:
            response = await self.run(Request(scope, receive))
        except HTTPException as error:
            raise Invalid(error.reason) from error
        await response(scope, receive, send)

    async def get_context(self, request: Request | WebSocket, response: Response | WebSocket) -> Context:
        if isinstance(response, WebSocket):
            return Context(site_of(request), request, None, credentials_of(request))
        context: Context = request.state.context
        context.response = response
        return context

    async def on_ws_connect(self, context: Context) -> None:
        # A browser can set no header on a socket, so these may come as connection parameters.
        params = {name.lower(): value for name, value in (context.connection_params or {}).items()}
        organisation_id = params.get("organisation") or context.credentials.organisation_id
        context.credentials = Credentials(
            bearer(params.get("authorization")) or context.credentials.token,
            context.credentials.session,
            organisation_id if isinstance(organisation_id, str) else None,
        )
        if await context.actor_if_any() is None:
            raise ConnectionRejectionError

    def is_websocket_origin_allowed(self, request: WebSocket, origin: str) -> bool:
        return True  # `Guard` has already refused other sites, and it knows the public URL.

    async def render_graphql_ide(self, request: Request) -> Response:
        return RedirectResponse("/explorer", 303)

    def parse_json(self, data: str | bytes) -> Any:
        message = super().parse_json(data)
        with suppress(RecursionError):  # It is refused for that in its turn.
            if len(data) > 2 * MAX_LIST and (length := longest_list(message)) > MAX_LIST:
                raise LimitReached(f"a list may have at most {MAX_LIST} entries, and one has {length}")
        return message

    def encode_json(self, data: object) -> str:
        try:
            return to_json(data).decode()
        except PydanticSerializationError:
            # An error may quote half a surrogate pair, which UTF-8 cannot hold.
            return json.dumps(data)

    def decode_json(self, data: str | bytes) -> Any:
        try:
            message = json.loads(data if isinstance(data, str) else data.decode("utf-8-sig", "surrogatepass"))
        except (RecursionError, ValueError):
            message = None
        if not isinstance(message, dict):
            raise json.JSONDecodeError("not a JSON object", "", 0)
        return message
