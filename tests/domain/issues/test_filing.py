import asyncio

import pytest

ISSUE = {"summary": "Summary", "detail": "Detail", "kind": "API"}
SHOWN = "id status severity occurrenceCount isRegression summary detail"


async def test_a_repeat_counts_on_one_issue_with_the_highest_severity_and_the_latest_words(cast):
    first = await cast.agent.file(SHOWN, summary="Failed after 3 tries", severity="LOW")
    second = await cast.agent.file(SHOWN, summary="Failed after 4 tries", severity="HIGH")
    third = await cast.agent.file(SHOWN, summary="Failed after 9 tries", detail="Still.")
    assert second["severity"] == "HIGH"
    assert third == first | {
        "severity": "HIGH",
        "occurrenceCount": 3,
        "summary": "Failed after 9 tries",
        "detail": "Still.",
    }


async def test_another_agent_kind_or_tool_makes_another_issue(cast):
    filed = [
        await cast.agent.file("id signature"),
        await cast.colleague.file("id signature"),
        await cast.agent.file("id signature", kind="API"),
        await cast.agent.file("id signature", toolName="df"),
    ]
    assert len({issue["id"] for issue in filed}) == 4
    assert [issue["signature"] == filed[0]["signature"] for issue in filed] == [True, True, False, False]


async def test_a_retry_with_the_same_key_does_not_count(cast):
    await cast.agent.file()
    retries = [cast.agent.file("occurrenceCount", idempotencyKey="once") for _ in range(4)]
    assert await asyncio.gather(*retries) == [{"occurrenceCount": 2}] * 4


async def test_a_repeat_of_a_resolved_issue_reopens_it_as_a_regression(cast):
    issue = await cast.agent.file(SHOWN)
    await cast.owner.do("issueResolve", issueId=issue["id"])
    assert await cast.agent.file(SHOWN) == issue | {"occurrenceCount": 2, "isRegression": True}


async def test_the_cap_is_exact_under_concurrent_calls_and_a_repeat_still_counts(cast):
    calls = [
        cast.agent.attempt("issueReport", "issue { toolName }", **ISSUE, toolName=f"tool{number}")
        for number in range(110)
    ]
    replies = await asyncio.gather(*calls)
    refusals = [error for reply in replies for error in reply["userErrors"]]
    assert [error["code"] for error in refusals] == ["LIMIT_REACHED"] * 10
    assert "wait for an operator" in refusals[0]["message"]
    assert await cast.workspace("issues(status: OPEN) { totalCount }") == {"totalCount": 100}

    known = next(reply["issue"] for reply in replies if reply["issue"])
    assert await cast.agent.file("occurrenceCount", **ISSUE, **known) == {"occurrenceCount": 2}


@pytest.mark.parametrize(("field", "limit"), [("summary", 200), ("detail", 4000), ("toolName", 120)])
async def test_a_text_past_its_limit_is_refused_with_the_rule(cast, field, limit):
    await cast.agent.file(**{field: "é" * limit})
    code, message = await cast.agent.refused("issueReport", **ISSUE | {field: "é" * (limit + 1)})
    assert (code, message) == ("INVALID", f"{field} must be at most {limit} characters, and has {limit + 1}")


async def test_filing_takes_four_statements(cast, statements):
    await cast.agent.file()
    statements.clear()
    await cast.agent.file(summary="Another")
    assert len(statements) == 4
