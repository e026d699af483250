from tests.api.access.matrix import (
    ANY_PERSON,
    ANY_RECORDER,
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
    tool("report_issue", ANY_RECORDER, lambda _: ISSUE | {"kind": "api"}),
]
