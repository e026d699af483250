from tests.support.caller import until


async def test_a_rate_far_above_the_routine_raises_a_high_issue_and_pauses_nothing_by_default(sentinel, cast):
    await sentinel.expect("daily")
    for _ in range(10):
        await cast.agent.start()
    await sentinel.review()
    assert await sentinel.issues() == []
    await cast.agent.start()
    [issue] = await until(sentinel.issues)
    assert (issue["summary"], issue["severity"]) == ("Runs far more often than its routine", "HIGH")
    assert await sentinel.shows("pausedAt") is None


async def test_the_same_rate_is_fine_for_a_routine_that_asks_for_it(sentinel, cast):
    await sentinel.expect("every 15 minutes")
    for _ in range(12):
        await cast.agent.start()
    await sentinel.review()
    assert await sentinel.issues() == []


async def test_spending_past_the_budget_pauses_the_agent_once_a_day_even_in_mid_run(sentinel, cast):
    await cast.operator.do("agentLimitsSet", agentId=sentinel.id, dailyBudgetUsd=1, pauseWhenExceeded=True)
    await sentinel.run(costUsd=1)
    assert await sentinel.issues() == []
    run_id, in_run = await cast.agent.start()
    await in_run.do("runUpdate", runId=run_id, costUsd=0.5)
    [issue] = await until(sentinel.issues)
    assert issue["severity"] == "HIGH" and "$1.50 today, and its daily budget is $1.00" in issue["detail"]
    assert await sentinel.shows("pausedAt")

    await cast.operator.do("agentResume", id=sentinel.id)
    await sentinel.run(costUsd=1)
    assert await sentinel.shows("pausedAt") is None


async def test_yesterdays_spending_is_not_todays(sentinel, cast):
    await sentinel.run(costUsd=5)
    await sentinel.wait(days=1)
    await cast.operator.do("agentLimitsSet", agentId=sentinel.id, dailyBudgetUsd=1)
    await sentinel.run(costUsd=0.5)
    assert await sentinel.issues() == []


async def test_an_agent_sees_its_own_routine_and_limits_and_no_others(sentinel, cast):
    await sentinel.expect()
    await cast.operator.do("agentLimitsSet", agentId=sentinel.id, dailyBudgetUsd=5)
    routine, limits = (
        f'{{ workspace(slug: "default") {{ agent(name: "sentinel") {{ {selection} }} }} }}'
        for selection in ("routine { schedule }", "limits { dailyBudgetUsd }")
    )
    assert await cast.agent.query(routine) == {"agent": {"routine": {"schedule": "every hour"}}}
    assert await cast.agent.query(limits) == {"agent": {"limits": {"dailyBudgetUsd": 5}}}
    assert await cast.colleague.query(routine) == {"agent": {"routine": None}}
    assert (await cast.colleague.error(limits))[0] == "FORBIDDEN"
