from tests.api.access.matrix import (
    ANY_PERSON,
    ANY_RECORDER,
    OPERATORS,
    READERS,
    RECORDERS,
    mutation,
    query,
    route,
)


def run(key, **more):
    async def given(cast):
        return {key: (await cast.agent.start())[0]} | more

    return given


CASES = [
    query("run", "query($id: ID!) { run(id: $id) { id } }", READERS, run("id")),
    mutation("runStart", ANY_RECORDER, lambda _: {"agent": "Sentinel"}),
    mutation("runUpdate", RECORDERS, run("runId", result="Half way")),
    mutation("runFinish", RECORDERS, run("runId", status="SUCCEEDED")),
    route("POST", "/v1/traces", ANY_RECORDER, lambda _: {"json": {}}),
    query("schedulePreview", '{ schedulePreview(schedule: "daily") { times } }', ANY_PERSON),
    mutation("routineSet", OPERATORS, lambda cast: {"agentId": cast.agent.id, "schedule": "daily"}),
    mutation("routineClear", OPERATORS, lambda cast: {"agentId": cast.agent.id}),
    mutation("agentLimitsSet", OPERATORS, lambda cast: {"agentId": cast.agent.id, "dailyBudgetUsd": 5}),
]
