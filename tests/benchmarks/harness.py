"""What every benchmark uses: a real server on its defaults, a lean client, and a stopwatch."""

import asyncio
import http.client
import json
import statistics
import tempfile
import time
from contextlib import ExitStack, contextmanager
from pathlib import Path

import asyncpg

from nightdesk.infra.embedded import postgres, valkey
from tests.support.server import Server


class Connection:
    """One kept-alive connection, with as little of its own cost as Python allows."""

    def __init__(self, port, token=None):
        self._http = http.client.HTTPConnection("127.0.0.1", port, timeout=600)
        self._headers = {"content-type": "application/json"}
        self.token = token
        if token:
            self._headers["authorization"] = f"Bearer {token}"

    def send(self, method, path, body=None, **headers):
        """The status and the body of the reply."""
        try:
            self._http.request(method, path, body, self._headers | headers)
            response = self._http.getresponse()
        except ConnectionError:  # The server closes a connection that has been idle.
            self._http.close()
            self._http.request(method, path, body, self._headers | headers)
            response = self._http.getresponse()
        return response.status, response.read()

    def post(self, path, body, **headers):
        status, reply = self.send("POST", path, body, **headers)
        assert status == 200, reply
        return reply

    def rest(self, method, path, **values):
        status, reply = self.send(method, path, json.dumps(values) if values else None)
        assert status in (200, 201), (status, reply)
        return json.loads(reply)

    def graphql(self, query, **variables):
        reply = json.loads(self.post("/graphql", json.dumps({"query": query, "variables": variables})))
        assert "errors" not in reply, reply["errors"]
        answer = next(iter(reply["data"].values()))
        assert not (isinstance(answer, dict) and answer.get("userErrors")), answer
        return answer

    def tool(self, name, **arguments):
        call = {
            "jsonrpc": "2.0",
            "id": 1,
            "method": "tools/call",
            "params": {"name": name, "arguments": arguments},
        }
        result = json.loads(
            self.post("/mcp", json.dumps(call), accept="application/json, text/event-stream")
        )["result"]
        assert not result.get("isError"), result
        return result["structuredContent"]


class Bench:
    def __init__(self, server, database_url):
        self.server, self.database_url = server, database_url
        self.admin = self.connect(server.token)
        self.workspace_id = self.admin.graphql('{ workspace(slug: "default") { id } }')["id"]

    def connect(self, token):
        return Connection(self.server.port, token)

    def agent(self, name):
        """A connection with the token of a new agent, whose id is its `.id`."""
        create = "mutation($input: AgentCreateInput!) { agentCreate(input: $input) { agent { id } token } }"
        created = self.admin.graphql(create, input={"workspaceId": self.workspace_id, "name": name})
        connection = self.connect(created["token"])
        connection.id = created["agent"]["id"]
        return connection

    def sql(self, *statements):
        """For loading more rows than the API could in the time."""
        sql(self.database_url, *statements)


def sql(database_url, *statements):
    async def execute():
        connection = await asyncpg.connect(database_url)
        for statement in statements:
            await connection.execute(statement)
        await connection.close()

    asyncio.run(execute())


@contextmanager
def bench():
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        database_url = stack.enter_context(postgres(folder))
        env = {
            "NIGHTDESK_DATABASE_URL": database_url,
            "NIGHTDESK_REDIS_URL": stack.enter_context(valkey(folder)),
        }
        yield Bench(stack.enter_context(Server(folder / "desk", env=env)), database_url)


def timed(name, call, rounds=200):
    """Prints and returns the median in milliseconds, after a warm-up. `call` gets the round's number."""
    warm_up = max(1, rounds // 10)
    times = []
    for number in range(warm_up + rounds):
        start = time.perf_counter()
        call(number)
        times.append((time.perf_counter() - start) * 1000)
    times = sorted(times[warm_up:])
    median = statistics.median(times)
    print(f"{name:<58} median {median:8.2f} ms   p95 {times[int(0.95 * (rounds - 1))]:8.2f} ms", flush=True)
    return median
