"""GraphQL clients that know nothing of Nightdesk."""

import asyncio
import json
import subprocess
from pathlib import Path

import pytest
from gql import Client, GraphQLRequest
from gql.transport.exceptions import TransportQueryError
from gql.transport.httpx import HTTPXAsyncTransport
from gql.transport.websockets import WebsocketsTransport

from tests.support.caller import PATIENCE_SECONDS
from tests.support.server import environment
from tests.support.web import NODE, npm

APOLLO = Path(__file__).parent / "apollo"


async def test_apollo_client_queries_mutates_and_subscribes(cast):
    await asyncio.to_thread(npm, "ls", project=APOLLO)
    env = environment(NIGHTDESK_URL=cast.owner.url, NIGHTDESK_TOKEN=cast.owner.token)
    printed = await asyncio.to_thread(
        subprocess.check_output, [NODE, APOLLO / "client.js"], env=env, timeout=3 * PATIENCE_SECONDS
    )
    assert json.loads(printed) == {"counts": [0, 1], "summary": "The disk is full", "code": "INVALID"}


async def test_gql_reads_the_schema_and_queries_mutates_and_subscribes(cast):
    url, headers = f"{cast.owner.url}/graphql", cast.owner.headers
    over_http = HTTPXAsyncTransport(url, headers=headers, timeout=PATIENCE_SECONDS)
    over_socket = WebsocketsTransport(url.replace("http", "ws", 1), init_payload=headers)
    async with (
        asyncio.timeout(3 * PATIENCE_SECONDS),
        Client(transport=over_http, fetch_schema_from_transport=True, execute_timeout=None) as calls,
        Client(transport=over_socket) as stream,
    ):
        inbox = stream.subscribe(GraphQLRequest("subscription { inbox { issueCount } }"))
        assert await anext(inbox) == {"inbox": {"issueCount": 0}}
        issue = {"agent": "Sentinel", "summary": "The disk is full", "detail": "At 02:00.", "kind": "OTHER"}
        filing = "mutation($input: IssueReportInput!) { issueReport(input: $input) { issue { id } } }"
        filed = await calls.execute(GraphQLRequest(filing, variable_values={"input": issue}))
        assert await anext(inbox) == {"inbox": {"issueCount": 1}}
        await inbox.aclose()

        reading = GraphQLRequest("query($id: ID!) { issue(id: $id) { summary } }")
        reading.variable_values = filed["issueReport"]["issue"]
        assert await calls.execute(reading) == {"issue": {"summary": "The disk is full"}}
        too_many = GraphQLRequest('{ workspace(slug: "default") { runs(first: 101) { nodes { id } } } }')
        with pytest.raises(TransportQueryError) as refusal:
            await calls.execute(too_many)
        assert refusal.value.errors[0]["extensions"]["code"] == "INVALID"
