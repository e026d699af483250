import asyncio
from datetime import UTC, datetime, timedelta

import pytest

CALLS = {
    "reports": (
        "reportSubmit",
        "report",
        {"title": "T", "content": "C", "type": "AUDIT", "status": "OK"},
        {"content": "Other"},
    ),
    "issues": ("issueReport", "issue", {"summary": "S", "detail": "D", "kind": "API"}, {"detail": "Other"}),
    "runs": ("runStart", "run", {}, {"workflow": "Other"}),
}


@pytest.mark.parametrize("made", CALLS)
async def test_calls_with_one_key_make_one_thing_even_at_once(cast, made):
    name, field, values, _ = CALLS[made]
    calls = [cast.agent.do(name, f"{field} {{ id }}", **values, idempotencyKey="k") for _ in range(5)]
    assert len({result["id"] for result in await asyncio.gather(*calls)}) == 1
    assert await cast.workspace(f"{made} {{ totalCount }}") == {"totalCount": 1}


@pytest.mark.parametrize("made", CALLS)
async def test_the_same_key_with_another_payload_is_a_conflict(cast, made):
    name, _, values, changed = CALLS[made]
    await cast.agent.do(name, **values, idempotencyKey="k")
    assert (await cast.agent.refused(name, **values | changed, idempotencyKey="k"))[0] == "CONFLICT"


async def test_a_key_belongs_to_one_agent_and_one_operation(cast):
    mine, theirs = (
        await cast.agent.submit(idempotencyKey="k"),
        await cast.colleague.submit(idempotencyKey="k"),
    )
    assert mine != theirs
    assert (await cast.agent.file(idempotencyKey="k"))["id"].startswith("iss_")
    assert await cast.key.submit(agent="SENTINEL", idempotencyKey="k") == mine


async def test_a_retry_may_come_through_another_door(cast):
    first = await cast.agent.submit(title="T", content="C", idempotencyKey="k")
    again = await cast.agent.tool(
        "platform_submit_report",
        title="T",
        content="C",
        report_type="standup",
        status="ok",
        idempotency_key="k",
    )
    assert again.structured_content["report_id"] == first["id"]


async def test_a_retry_from_a_clock_that_runs_ahead_is_the_same_call(cast):
    ahead = (datetime.now(UTC) + timedelta(minutes=2)).isoformat()
    first, again = [(await cast.agent.start(startedAt=ahead, idempotencyKey="k"))[0] for _ in range(2)]
    assert first == again
