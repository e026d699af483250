"""Someone who calls the server through its real doors."""

import asyncio
import inspect
import json
from contextlib import asynccontextmanager, suppress

import httpx2
import websockets
from mcp import Client
from mcp.client.streamable_http import streamable_http_client

from nightdesk.api.graphql.schema import schema

# A bound on waiting, not a measure.
PATIENCE_SECONDS = 40


async def until(condition):
    """The first true value of `condition()`, which may be async."""
    async with asyncio.timeout(PATIENCE_SECONDS):
        while True:
            value = condition()
            if value := await value if inspect.isawaitable(value) else value:
                return value
            await asyncio.sleep(0.02)


def mutation_of(name, selection, values):
    """The document and variables of a mutation, whether it takes an input, plain arguments or nothing."""
    arguments = schema._schema.mutation_type.fields[name].args
    declared = ", ".join(f"${key}: {argument.type}" for key, argument in arguments.items())
    passed = ", ".join(f"{key}: ${key}" for key in arguments)
    head = f"({declared}) {{ {name}({passed})" if arguments else f"{{ {name}"
    document = f"mutation {head} {{ {selection} userErrors {{ code field message }} }} }}"
    return document, {"input": values} if "input" in arguments else values


class Caller:
    def __init__(self, http, token=None, *, session=None, id=None, handle=None, headers=None):
        self.http, self.token, self.id, self.handle = http, token, id, handle
        self.url = str(http.base_url).rstrip("/")
        self.headers = dict(headers or {})
        if token:
            self.headers["authorization"] = f"Bearer {token}"
        if session:
            self.headers["cookie"] = f"nightdesk_session={session}"

    async def post(self, query, **variables):
        # Escaped to ASCII, so that even half a surrogate pair gets there.
        body = json.dumps({"query": query, "variables": variables})
        return await self.http.post(
            "/graphql", content=body, headers=self.headers | {"content-type": "application/json"}
        )

    async def get(self, path, **headers):
        return await self.http.get(path, headers=self.headers | headers)

    async def query(self, query, **variables):
        """The one field that the query asks for, or all of `data` where it asks for several."""
        reply = (await self.post(query, **variables)).json()
        assert "errors" not in reply, reply["errors"]
        return next(iter(reply["data"].values())) if len(reply["data"]) == 1 else reply["data"]

    async def error(self, query, **variables):
        """The first top-level error, as its code and its message."""
        error = (await self.post(query, **variables)).json()["errors"][0]
        return error["extensions"]["code"], error["message"]

    async def attempt(self, name, selection="", /, **values):
        document, variables = mutation_of(name, selection, values)
        return await self.query(document, **variables)

    async def do(self, name, selection="", /, **values):
        """The one field of the payload that `selection` asks for, or all of them."""
        payload = await self.attempt(name, selection, **values)
        assert payload.pop("userErrors") == []
        return next(iter(payload.values())) if len(payload) == 1 else payload

    async def refused(self, name, /, **values):
        """The one `userError`, as its code and its message."""
        [error] = (await self.attempt(name, **values))["userErrors"]
        return error["code"], error["message"]

    async def submit(self, selection="id", /, **values):
        report = {"title": "Health check", "content": "All is well.", "type": "STANDUP", "status": "OK"}
        return await self.do("reportSubmit", f"report {{ {selection} }}", **report | values)

    async def file(self, selection="id", /, **values):
        issue = {"summary": "The disk is full", "detail": "No space is left.", "kind": "OTHER"}
        return await self.do("issueReport", f"issue {{ {selection} }}", **issue | values)

    async def start(self, **values):
        """A run's id, and a caller with its token."""
        started = await self.do("runStart", "run { id } token", **values)
        return started["run"]["id"], Caller(self.http, started["token"])

    @asynccontextmanager
    async def mcp(self, **options):
        async with (
            httpx2.AsyncClient(headers=self.headers, timeout=60, verify=False) as http,
            Client(streamable_http_client(f"{self.url}/mcp", http_client=http), **options) as client,
        ):
            yield client

    async def tool(self, name, /, **arguments):
        async with self.mcp() as client:
            return await client.call_tool(name, arguments)

    @asynccontextmanager
    async def socket(self, params=None, **options):
        address = f"{self.url.replace('http', 'ws', 1)}/graphql"
        async with websockets.connect(
            address, subprotocols=["graphql-transport-ws"], additional_headers=self.headers, **options
        ) as socket:
            await socket.send(json.dumps({"type": "connection_init", "payload": params or {}}))
            assert json.loads(await socket.recv())["type"] == "connection_ack"
            yield socket

    @asynccontextmanager
    async def subscribe(self, query, **variables):
        async with self.socket() as socket:
            payload = {"query": query, "variables": variables}
            await socket.send(json.dumps({"type": "subscribe", "id": "1", "payload": payload}))
            yield Stream(socket)


class Stream:
    def __init__(self, socket):
        self.socket = socket

    async def message(self):
        return json.loads(await asyncio.wait_for(self.socket.recv(), PATIENCE_SECONDS))

    async def next(self):
        payload = (await self.message())["payload"]
        assert "errors" not in payload, payload
        return next(iter(payload["data"].values()))

    async def drain(self):
        """The events that come before a short silence."""
        events = []
        with suppress(TimeoutError):
            while True:
                events.append(await asyncio.wait_for(self.next(), 0.03))
        return events

    async def until(self, condition):
        while not condition(event := await self.next()):
            pass
        return event

    async def ending(self):
        """The code of the error that ends the stream."""
        while True:
            payload = (await self.message())["payload"]
            if errors := payload if isinstance(payload, list) else payload.get("errors"):
                return errors[0]["extensions"]["code"]
