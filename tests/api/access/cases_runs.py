from tests.api.access.matrix import ANY_RECORDER, READERS, RECORDERS, mutation, query


def run(key, **more):
    async def given(cast):
        return {key: (await cast.agent.start())[0]} | more

    return given


CASES = [
    query("run", "query($id: ID!) { run(id: $id) { id } }", READERS, run("id")),
    mutation("runStart", ANY_RECORDER, lambda _: {"agent": "Sentinel"}),
    mutation("runUpdate", RECORDERS, run("runId", result="Half way")),
    mutation("runFinish", RECORDERS, run("runId", status="SUCCEEDED")),
]
