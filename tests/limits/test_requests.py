import asyncio
import gzip
import json
from itertools import cycle

import pytest
from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import ExportTraceServiceRequest
from websockets import ConnectionClosed

from nightdesk.infra.tasks import stop
from tests.limits.table import figure, limit
from tests.support.api import status_of_unfinished
from tests.support.caller import Stream
from tests.support.traces import Trace, export, runs_of

JSON = {"content-type": "application/json"}
PROTOBUF = {"content-type": "application/x-protobuf"}
SMALL = b'{"query": "{ __typename }"}'


async def post(caller, body, path="/graphql", headers=JSON):
    return await caller.http.post(path, content=body, headers=caller.headers | headers)


@limit("A request's line and headers")
async def test_headers_that_never_end(http, most):
    assert (await http.get("/healthz", headers={"x-padding": "x" * (most - 1000)})).status_code == 200
    assert await status_of_unfinished(http, "GET /healthz", {"x-padding": "x" * most}, end="") == 400


@limit("A body")
@pytest.mark.parametrize("path", ["/graphql", "/mcp", "/v1/traces"])
async def test_a_body_is_refused_by_its_stated_length_before_it_is_sent(cast, http, most, path):
    headers = cast.agent.headers | JSON | {"content-length": most + 1}
    assert await status_of_unfinished(http, f"POST {path}", headers) == 413


@limit("A body")
async def test_the_largest_body(cast, most):
    assert (await post(cast.agent, SMALL.ljust(most))).status_code == 200


@limit("A body before signing in")
async def test_a_strangers_body(cast, most):
    assert [(await post(cast.anonymous, SMALL.ljust(most + n))).status_code for n in (0, 1)] == [200, 401]


@limit("Values in a JSON body")
@pytest.mark.parametrize("path", ["/graphql", "/mcp", "/v1/traces"])
async def test_a_body_of_tiny_values(cast, most, path):
    for values in b"0," * most, b"[]," * (figure("A body") // 3 - 10):
        response = await post(cast.agent, b'{"a": [%s0]}' % values, path)
        assert (response.status_code, str(most) in response.text) == (413, True)


@limit("Values in a JSON body")
async def test_punctuation_in_text_is_no_value(cast, most):
    body = {
        "query": "{ __typename }",
        "variables": {"text": '\\",[{' * most, "lists": [[0] * 9989] * (most // 10_000)},
    }
    assert (await post(cast.agent, json.dumps(body))).json() == {"data": {"__typename": "Query"}}


@limit("A message on a socket")
async def test_a_sockets_message(cast, most):
    async with cast.owner.socket() as socket:
        await socket.send('{"type": "ping"}'.ljust(most))
        assert "pong" in await socket.recv()
        with pytest.raises(ConnectionClosed, match="1009"):
            await socket.send('{"type": "ping"}'.ljust(most + 1))
            await socket.recv()


@limit("Operations at once on a socket")
async def test_a_sockets_operations(cast, most):
    payload = {"query": "subscription { inbox { issueCount } }"}
    async with cast.owner.socket() as socket:
        for id in range(most + 1):
            await socket.send(json.dumps({"type": "subscribe", "id": str(id), "payload": payload}))
        messages = [await Stream(socket).message() for _ in range(most + 1)]
    assert [message["id"] for message in messages if message["type"] != "next"] == [str(most)]


def deep(depth):
    fields = ["previous"] * (depth - 2)
    return '{ report(id: "x") { ' + "".join(f"{field} {{ " for field in fields) + "id" + " }" * depth


def costly(cost):
    """Nine pages of 100 rows that cost 11,000 each, and then a few more fields."""
    pages = "runs(first: 99) { nodes { ...Steps } } " * 9
    steps = "fragment Steps on Run { steps(first: 55) { nodes { seq } } }"
    rest = cost - 1 - 9 * (1 + 99 * (1 + 1 + 55 * 2))
    return f'{{ workspace(slug: "x") {{ {pages} {"id " * rest} }} }} {steps}'


def of_tokens(count):
    return '{ workspace(slug: "x") { healthCheckEstimate(itemIds: [%s]) { itemCount } } }' % (
        "1 " * (count - 20)
    )


@pytest.mark.parametrize(
    ("most", "query_of"),
    [
        (figure("A query's text"), lambda length: "{ __typename } #".ljust(length)),
        (figure("Tokens in a query"), of_tokens),
        (figure("A query's depth"), deep),
        (
            figure("Aliases in a query"),
            lambda count: "{" + "a: __typename " * count + "}",
        ),
        (figure("A query's cost"), costly),
        (
            figure("Rows in a page"),
            '{ workspace(slug: "default") { runs(first: %d) { totalCount } } }'.__mod__,
        ),
    ],
)
async def test_a_query(cast, most, query_of):
    await cast.owner.query(query_of(most))
    assert str(most) in (await cast.owner.error(query_of(most + 1)))[1]


@limit("Text in one answer")
async def test_aliases_cannot_multiply_what_is_stored_into_gigabytes(cast, most):
    for _ in range(7):
        run_id, _ = await cast.agent.start()
        await cast.agent.do("runUpdate", runId=run_id, result="-" * 10**6)

    def results(copies):
        """Each copy is 49 MB."""
        fields = " ".join(f"r{n}: result" for n in range(copies))
        runs = f"runs {{ nodes {{ agent {{ recentRuns {{ {fields} }} }} }} }}"
        return f'{{ workspace(slug: "default") {{ {runs} }} }}'

    assert len((await cast.agent.query(results(1)))["runs"]["nodes"]) == 7
    for copies in 2, 50:
        code, message = await cast.agent.error(results(copies))
        assert (code, str(most) in message) == ("LIMIT_REACHED", True)
    async with cast.agent.subscribe(results(50)) as stream:
        assert await stream.ending() == "LIMIT_REACHED"


@limit("An export, inflated")
async def test_an_export_that_inflates(cast, most):
    gigabytes = gzip.compress(bytes(most + 1), 1) * 40
    response = await post(cast.key, gigabytes, "/v1/traces", PROTOBUF | {"content-encoding": "gzip"})
    assert (response.status_code, str(most).encode() in response.content) == (413, True)


@limit("Spans in an export")
async def test_an_exports_spans(cast, most):
    def export_of(count, **span):
        spans = {"scope_spans": [{"spans": [span] * count}]}
        return ExportTraceServiceRequest(resource_spans=[spans]).SerializeToString()

    assert (
        await post(cast.key, export_of(most, name="has no ids"), "/v1/traces", PROTOBUF)
    ).status_code == 200
    # Exports that are joined are one export. Parsed, the last would take gigabytes.
    for body in export_of(most + 1), export_of(most + 1, name="has no ids"), export_of(most) * 300:
        response = await post(cast.key, body, "/v1/traces", PROTOBUF)
        assert (response.status_code, str(most).encode() in response.content) == (413, True)


@limit("A span's input or output")
async def test_a_spans_text(cast, most):
    trace = Trace()
    tools = [
        trace.span(
            2 + n, 1, {"gen_ai.operation.name": "execute_tool", "gen_ai.tool.call.result": "§" * length}
        )
        for n, length in enumerate([most, 2 * most])
    ]
    await export(cast.key, trace.agent(1), *tools)
    [run] = await runs_of(cast)
    outputs = [step["output"] for step in run["steps"]["nodes"] if step["kind"] == "TOOL"]
    assert [output.count("§") for output in outputs] == [most, most]


@limit("Exports at once")
async def test_exports_at_once(cast, http, most):
    senders = cycle([cast.key, cast.agent, cast.colleague, cast.owner, cast.operator])
    headers = [next(senders).headers | PROTOBUF | {"content-length": 1} for _ in range(most + 1)]
    exports = [asyncio.create_task(status_of_unfinished(http, "POST /v1/traces", each)) for each in headers]
    assert await next(asyncio.as_completed(exports)) == 503
    await cast.owner.query("{ __typename }")
    assert sum(export.done() for export in exports) == 1
    await stop(*exports)
