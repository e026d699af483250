from tests.api.access.matrix import (
    ADMINS,
    ANY_PERSON,
    ANY_RECORDER,
    OPERATORS,
    READERS,
    RECORDERS,
    REVIEWERS,
    mutation,
    query,
    subscription,
    tool,
)

SENTINEL = {"agent": "Sentinel"}
ISSUE = SENTINEL | {"summary": "Summary", "detail": "Detail"}


def issue(key):
    async def given(cast):
        id = (await cast.agent.file())["id"]
        return {key: [id] if key.endswith("Ids") else id}

    return given


def workspace(**values):
    return lambda cast: {"workspaceId": cast.workspace_id} | values


def webhook(cast):
    return {"workspaceId": cast.workspace_id, "kind": "WEBHOOK", "url": f"{cast.owner.url}/healthz"}


def destination(key):
    async def given(cast):
        return {
            key: (await cast.owner.do("alertDestinationCreate", "destination { id }", **webhook(cast)))["id"]
        }

    return given


CASES = [
    query("issue", "query($id: ID!) { issue(id: $id) { id } }", READERS, issue("id")),
    query("inbox", "{ inbox { issueCount } }", ANY_PERSON),
    subscription("inbox", "subscription { inbox { issueCount } }", ANY_PERSON),
    mutation("inboxMarkTagsRead", ANY_PERSON),
    mutation("issueReport", ANY_RECORDER, lambda _: ISSUE | {"kind": "API"}),
    mutation("issueResolve", REVIEWERS, issue("issueId")),
    mutation("issueReopen", REVIEWERS, issue("id")),
    mutation("issuesResolve", REVIEWERS, issue("issueIds")),
    mutation("issuesReopen", REVIEWERS, issue("issueIds")),
    mutation("issuesResolveAll", REVIEWERS, workspace()),
    mutation("agentPause", OPERATORS, lambda cast: {"agentId": cast.colleague.id}),
    mutation("agentResume", OPERATORS, lambda cast: {"id": cast.colleague.id}),
    mutation("checkIn", ANY_RECORDER, lambda _: SENTINEL),
    mutation("feedbackAcknowledge", ANY_RECORDER, lambda _: SENTINEL | {"feedback": []}),
    mutation("agentMessagePost", ANY_RECORDER, lambda _: SENTINEL | {"content": "Hello"}),
    mutation("messagePost", RECORDERS, workspace(content="Hello", **SENTINEL)),
    mutation("chatRead", REVIEWERS, workspace(seq=1)),
    mutation("chatClear", ADMINS, workspace()),
    subscription("messagesPosted", "subscription { messagesPosted { seq } }", ANY_PERSON),
    mutation("alertDestinationCreate", ADMINS, webhook),
    mutation("alertDestinationUpdate", ADMINS, destination("destinationId")),
    mutation("alertDestinationTest", ADMINS, destination("destinationId")),
    mutation("alertDestinationDelete", ADMINS, destination("id")),
    tool("report_issue", ANY_RECORDER, lambda _: ISSUE | {"kind": "api"}),
    tool("check_in", ANY_RECORDER, lambda _: SENTINEL),
    tool("post_message", ANY_RECORDER, lambda _: SENTINEL | {"content": "Hello"}),
]
