from tests.api.access.matrix import (
    ANY_PERSON,
    ANY_RECORDER,
    OPERATORS,
    READERS,
    REVIEWERS,
    mutation,
    query,
    subscription,
    tool,
)

ISSUE = {"agent": "Sentinel", "summary": "Summary", "detail": "Detail"}


def issue(key):
    async def given(cast):
        return {key: (await cast.agent.file())["id"]}

    return given


CASES = [
    query("issue", "query($id: ID!) { issue(id: $id) { id } }", READERS, issue("id")),
    query("inbox", "{ inbox { issueCount } }", ANY_PERSON),
    subscription("inbox", "subscription { inbox { issueCount } }", ANY_PERSON),
    mutation("issueReport", ANY_RECORDER, lambda _: ISSUE | {"kind": "API"}),
    mutation("issueResolve", REVIEWERS, issue("issueId")),
    mutation("issueReopen", REVIEWERS, issue("id")),
    mutation("agentPause", OPERATORS, lambda cast: {"agentId": cast.colleague.id}),
    mutation("agentResume", OPERATORS, lambda cast: {"id": cast.colleague.id}),
    tool("report_issue", ANY_RECORDER, lambda _: ISSUE | {"kind": "api"}),
]
