import asyncio
import gzip
import json

import pytest
from google.rpc.status_pb2 import Status

from nightdesk.api.http.bodies import MAX_BODY_BYTES
from nightdesk.api.otlp import endpoint
from nightdesk.domain.access.rights import lock_workspace
from tests.support.api import status_of_unfinished
from tests.support.traces import Trace, export, export_of, runs_of

PROTOBUF, JSON = "application/x-protobuf", "application/json"


async def post(caller, body, content_type=JSON, **headers):
    headers = {name.replace("_", "-"): value for name, value in headers.items()}
    return await caller.http.post(
        "/v1/traces", content=body, headers=caller.headers | {"content-type": content_type} | headers
    )


@pytest.mark.parametrize(("content_type", "body"), [(JSON, b"{}"), (PROTOBUF, b"")])
async def test_an_empty_export_gets_an_empty_answer_of_its_own_type(cast, content_type, body):
    response = await post(cast.key, body, content_type)
    assert (response.status_code, response.headers["content-type"], response.content) == (
        200,
        content_type,
        body,
    )


async def test_json_may_be_gzipped_with_upper_case_ids_unknown_fields_and_broken_text(cast):
    trace = Trace()
    span = trace.chat(1, more={"output.value": "cut \ud83d\0"}) | {"traceId": trace.id.upper(), "novel": [1]}
    body = gzip.compress(json.dumps(export_of(span)).encode())
    assert (await post(cast.key, body, f"{JSON}; charset=utf-8", content_encoding="gzip")).json() == {}
    assert await runs_of(cast, "traceId result") == [{"traceId": trace.id, "result": "cut \ufffd\ufffd"}]


async def test_spans_with_bad_ids_are_rejected_and_the_rest_are_kept(cast):
    bad = [Trace("0" * 32).chat(1), Trace("not hex").chat(1), Trace().chat(1) | {"spanId": "ab"}]
    partial = (await export(cast.key, *bad, Trace().chat(1)))["partialSuccess"]
    assert partial["rejectedSpans"] == "3" and "16 bytes" in partial["errorMessage"]
    assert len(await runs_of(cast)) == 1


async def test_a_retired_agents_trace_is_rejected_and_the_rest_are_kept(cast):
    await cast.owner.do("agentRetire", id=cast.colleague.id)
    partial = (await export(cast.key, Trace().agent(1, name="scout"), Trace().agent(1)))["partialSuccess"]
    assert partial["rejectedSpans"] == "1" and "retired" in partial["errorMessage"]
    assert await runs_of(cast, "agent { name }") == [{"agent": {"name": "Researcher"}}]


@pytest.mark.parametrize(
    "body", [b"{", b"[]", b'{"resourceSpans": 7}', b'{"resourceSpans": [7]}', b"\xff", b"[" * 10**5]
)
async def test_what_is_not_an_export_is_a_400_with_a_status(cast, body):
    response = await post(cast.key, body)
    assert response.status_code == 400 and "not an OTLP trace export" in response.json()["message"]


async def test_a_number_out_of_range_is_refused_and_an_unknown_field_of_any_name_is_ignored(cast):
    span = Trace().chat(1)
    assert (
        await post(cast.key, json.dumps(export_of(span | {"status": {"code": 1e400}})))
    ).status_code == 400
    assert (await post(cast.key, json.dumps(export_of(span | {"\ud800": 1})))).status_code == 200


async def test_a_protobuf_request_is_refused_in_protobuf(cast):
    response = await post(cast.key, b"\xff\xff\xff", PROTOBUF)
    assert response.status_code == 400 and "not an OTLP" in Status.FromString(response.content).message


async def test_other_types_and_encodings_are_refused(cast):
    assert (await post(cast.key, b"{}", "text/plain")).status_code == 415
    assert (await post(cast.key, b"{}", content_encoding="br")).status_code == 415
    assert (await post(cast.key, b"{}", content_encoding="gzip")).status_code == 400


async def test_the_inflated_size_is_capped(cast):
    response = await post(cast.key, gzip.compress(b" " * (MAX_BODY_BYTES + 1), 1), content_encoding="gzip")
    assert response.status_code == 413 and "inflate" in response.json()["message"]


async def test_a_busy_server_answers_503_with_a_time_to_retry(cast, desk, monkeypatch):
    monkeypatch.setattr(endpoint, "MAX_EXPORTS_IN_HAND", 1)
    bodies = [json.dumps(export_of(Trace().chat(1))) for _ in range(2)]
    # Whichever comes first waits for this lock, to create its agent.
    async with desk.write() as uow:
        await lock_workspace(uow, cast.workspace_id)
        posts = asyncio.as_completed([post(cast.key, body) for body in bodies])
        refused = await next(posts)
    assert (refused.status_code, refused.headers["retry-after"]) == (503, "2")
    assert (await next(posts)).status_code == 200


async def test_an_api_token_names_its_workspace_in_a_header(cast):
    await cast.owner.do("workspaceCreate", name="Lab")
    await post(cast.owner, json.dumps(export_of(Trace().chat(1))), x_nightdesk_workspace="lab")
    assert await cast.owner.query('{ workspace(slug: "lab") { runs { totalCount } } }') == {
        "runs": {"totalCount": 1}
    }


async def test_an_export_that_stops_arriving_gives_up_its_place(cast, http, monkeypatch):
    monkeypatch.setattr(endpoint, "_BODY_SECONDS", 0.1)
    headers = cast.key.headers | {"content-type": "application/json", "content-length": 2}
    assert await status_of_unfinished(http, "POST /v1/traces", headers) == 503
