import pytest

USAGE = "run { inputTokens outputTokens costUsd knownCostUsd }"


def call(model="gpt-4o", **values):
    return {"kind": "MODEL", "name": model, "inputTokens": 1000, "outputTokens": 100} | values


async def finished(caller, **values):
    run_id, _ = await caller.start()
    return await caller.do("runFinish", USAGE, runId=run_id, status="SUCCEEDED", **values)


@pytest.mark.parametrize(
    ("values", "cost"),
    [
        ({"steps": [call(), call(costUsd=1)]}, 1.0035),
        ({"steps": [call()], "costUsd": 2}, 2),
        ({"steps": [call(), {"kind": "MODEL", "name": "gpt-4o", "failed": True}]}, 0.0035),
        ({"model": "gpt-4o", "inputTokens": 1000, "outputTokens": 100, "cacheReadTokens": 800}, 0.0025),
        ({"model": "gpt-4o", "inputTokens": 2000, "outputTokens": 200, "steps": [call()]}, 0.007),
        ({"model": "gpt-4o", "provider": "ollama", "inputTokens": 1000, "outputTokens": 100}, None),
        ({"inputTokens": 1000, "outputTokens": 100}, None),
        ({}, None),
    ],
)
async def test_cost_is_the_runtimes_figure_else_the_list_price_else_unknown(cast, values, cost):
    assert (await finished(cast.agent, **values))["costUsd"] == pytest.approx(cost)


async def test_a_total_that_includes_an_unknown_says_so(cast):
    run = await finished(cast.agent, steps=[call(), call("our-own")])
    assert (run["costUsd"], run["knownCostUsd"]) == (None, pytest.approx(0.0035))
    await finished(cast.agent, costUsd=2)
    agent = await cast.workspace('agent(name: "sentinel") { runStats { costUsd count priced } }')
    assert agent["runStats"] == {"costUsd": 2, "count": 2, "priced": 1}


async def test_running_totals_of_a_thread_are_not_added_twice(cast):
    totals = [
        (cast.agent, "a", 1000),
        (cast.agent, "a", 2500),
        (cast.agent, "b", 3000),
        (cast.colleague, "a", 4000),
    ]
    runs = [
        await finished(caller, threadId=thread, inputTokens=n, outputTokens=n) for caller, thread, n in totals
    ]
    assert [run["inputTokens"] for run in runs] == [1000, 1500, 3000, 4000]


async def test_each_workflow_has_its_record_and_its_runs(cast):
    for workflow, status in [
        ("digest", "SUCCEEDED"),
        ("Digest", "FAILED"),
        ("Audit", "SUCCEEDED"),
        (None, "FAILED"),
    ]:
        run_id, in_run = await cast.agent.start(workflow=workflow)
        await in_run.do("runFinish", runId=run_id, status=status)
    assert await cast.workspace("workflows { name runStats { count successRate } }") == [
        {"name": "Audit", "runStats": {"count": 1, "successRate": 1}},
        {"name": "Digest", "runStats": {"count": 2, "successRate": 0.5}},
    ]
    assert await cast.workspace(
        'workflows(name: "DIGEST") { runs { totalCount } recentRuns { status } }'
    ) == [{"runs": {"totalCount": 2}, "recentRuns": [{"status": "FAILED"}, {"status": "SUCCEEDED"}]}]
