import json

import pytest
from sqlalchemy import text

from nightdesk.api.http.bodies import MAX_BODY_BYTES
from tests.support.caller import mutation_of

JSON = {"content-type": "application/json"}


def in_workspace(selection):
    return f'{{ workspace(slug: "default") {{ {selection} }} }}'


async def test_a_deep_query_is_refused_with_its_depth(cast):
    query = '{ report(id: "x") { ' + "agent { latestRun { " * 6 + "id" + " } }" * 6 + " } }"
    assert await cast.owner.error(query) == (
        "LIMIT_REACHED",
        "the query's depth is 14, and may be at most 12",
    )


async def test_aliases_are_counted_through_fragments(cast):
    fragment = "fragment Names on User { " + " ".join(f"n{n}: name" for n in range(26)) + " }"
    code, message = await cast.owner.error(
        f"{{ viewer {{ ...Names }} again: viewer {{ ...Names }} }} {fragment}"
    )
    assert (code, message) == ("LIMIT_REACHED", "the query's count of aliases is 53, and may be at most 50")


async def test_pages_within_pages_are_refused_by_their_product(cast):
    def nested(size):
        page = f"runs(first: {size}) {{ nodes {{ workspace {{"
        return in_workspace(f"{page} {page} {page} id" + " } } }" * 3)

    assert await cast.owner.query(nested(5)) == {"runs": {"nodes": []}}
    code, message = await cast.owner.error(nested(100))
    assert code == "LIMIT_REACHED" and "cost" in message


async def test_a_list_with_no_pages_is_refused_within_itself(cast):
    again = "fragment Again on Agent { workspace { agents { id } } }"
    assert await cast.agent.error(in_workspace("agents { ...Again }") + again) == (
        "LIMIT_REACHED",
        "`agents` has no pages, so it may not be asked for within itself",
    )
    assert len((await cast.workspace("agents { id } again: agents { workspace { id } }"))["again"]) == 2


async def test_fragments_that_double_are_measured_without_being_expanded(cast):
    doubling = " ".join(f"fragment F{n} on User {{ ...F{n + 1} ...F{n + 1} }}" for n in range(40))
    code, _ = await cast.owner.error(f"{{ viewer {{ ...F0 }} }} {doubling} fragment F40 on User {{ id }}")
    assert code == "LIMIT_REACHED"


@pytest.mark.parametrize(
    ("query", "words"),
    [
        ("{ viewer { " + "id " * 6000 + "} }", "5000 tokens"),
        ("{ viewer { " + "id " * 1500 + "} }", "too"),
        ("{ a " * 1500 + "}" * 1500, "nested too deeply"),
        ("{ viewer {", "Syntax Error"),
        ("{ nothing }", "Cannot query field 'nothing'"),
        ("{ viewer { ...A } } fragment A on User { ...A }", "within itself"),
    ],
    ids=range(6),
)
async def test_a_malformed_query_is_refused_with_its_cause(cast, query, words):
    code, message = await cast.owner.error(query)
    assert code in ("INVALID", "LIMIT_REACHED") and words in message


@pytest.mark.parametrize("first", [-1, 101])
async def test_a_page_holds_at_most_a_hundred(cast, first):
    error = await cast.owner.error(in_workspace(f"reports(first: {first}) {{ totalCount }}"))
    assert error == ("INVALID", "first must be between 0 and 100")


@pytest.mark.parametrize("cursor", ["", "nonsense", "AAAA", "é", "MjAyNy0wMS0wMSwA"])
async def test_a_made_up_cursor_is_refused(cast, cursor):
    error = await cast.owner.error(in_workspace(f'reports(after: "{cursor}") {{ nodes {{ id }} }}'))
    assert error == ("INVALID", "after must be an endCursor of this list")


@pytest.mark.parametrize(
    "body",
    [
        b"",
        b"{",
        b"[]",
        b"null",
        b"5",
        b'"query"',
        b"\xff\xfe\xfd",
        b'{"query": 5}',
        b"[" * 100_000,
        b'{"query": "{ viewer { id } }", "variables": 5}',
        rb'{"query": "{ viewer { id } }", "operationName": "\ud800"}',
        b'{"query": "subscription { inbox { issueCount } }"}',
    ],
    ids=range(12),
)
async def test_a_body_that_is_no_graphql_request_is_a_400(cast, http, body):
    response = await http.post("/graphql", content=body, headers=cast.owner.headers | JSON)
    assert response.status_code == 400
    assert response.json()["errors"][0]["extensions"]["code"] == "INVALID"


@pytest.mark.parametrize("path", ["/graphql", "/mcp"])
async def test_a_body_past_the_limit_is_refused_even_with_no_stated_length(cast, http, path):
    async def endless():
        for _ in range(MAX_BODY_BYTES // 2**20 + 1):
            yield b" " * 2**20

    response = await http.post(path, content=endless(), headers=cast.agent.headers | JSON)
    assert response.status_code == 413


async def test_a_large_body_is_not_read_from_a_stranger(http):
    response = await http.post(
        "/graphql", content=json.dumps({"query": "{ viewer { id } }" + " " * 20_000}), headers=JSON
    )
    assert response.status_code == 401


async def test_a_fault_is_masked_and_carries_its_request_id(cast, desk, caplog):
    async with desk.write() as uow:
        await uow.db.execute(
            text(f"UPDATE agents SET timezone = 'Secret/Detail' WHERE id = '{cast.agent.id}'")
        )
    document, variables = mutation_of(
        "reportSubmit", "", {"title": "T", "content": "C", "type": "AUDIT", "status": "OK"}
    )
    response = await cast.agent.post(document, **variables)

    [error] = response.json()["errors"]
    assert error["extensions"] == {"code": "INTERNAL", "requestId": response.headers["x-request-id"]}
    assert "Secret/Detail" not in response.text
    assert response.headers["x-request-id"] in caplog.text and "Secret/Detail" in caplog.text
    assert await cast.workspace("runs { totalCount }") == {"totalCount": 0}
