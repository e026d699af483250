from tests.api.access.cases_health import folder, item, synced_item
from tests.api.access.cases_judge import new_model
from tests.api.access.matrix import (
    CALLERS,
    NOT_FOUND,
    OPERATORS,
    REVIEWERS,
    mutation,
    only,
    query,
    subscription,
)

SYNCERS = only("owner", "operator", "sync")
PEOPLE = REVIEWERS | {"agent": NOT_FOUND, "key": NOT_FOUND}
ITS_AUTHOR = only("member", **dict.fromkeys(CALLERS[:-1], NOT_FOUND))


async def proposal(cast):
    node = await synced_item(cast)
    return {"itemId": node["id"], "baseVersion": node["version"], "content": "Hello there"}


async def edit(cast):
    return await cast.owner.do("editPropose", "edit { id }", **await proposal(cast))


async def outcome(cast):
    approved = await cast.owner.do("editApprove", "edit { id }", **await edit(cast))
    return {"editId": approved["id"], "outcome": "WRITTEN"}


async def applied(cast):
    return {"id": await cast.sync.do("editSettle", "editId", **await outcome(cast))}


async def applying(cast):
    return {"folderId": (await folder(cast))["id"]}


async def conversation(cast):
    """The member's, even in a private workspace, which is opened for as long as that takes."""
    visibility = await cast.workspace("visibility")
    await cast.owner.do("workspaceUpdate", workspaceId=cast.workspace_id, visibility="OPEN")
    started = await cast.member.do("coachStart", "conversation { id }", **await item("itemId")(cast))
    await cast.owner.do("workspaceUpdate", workspaceId=cast.workspace_id, visibility=visibility)
    return started


async def question(cast):
    await cast.owner.do("modelAdd", **new_model(cast))
    return {"conversationId": (await conversation(cast))["id"], "question": "Why?"}


async def turn(cast):
    asked = await cast.member.attempt("coachAsk", "turn { id }", **await question(cast))
    return asked["turn"] or {"id": "trn_0"}


CASES = [
    query("edit", "query($id: ID!) { edit(id: $id) { diff } }", PEOPLE, edit),
    mutation("editPropose", REVIEWERS, proposal),
    mutation("editApprove", OPERATORS, edit),
    mutation("editReject", OPERATORS, edit),
    mutation("editUndo", OPERATORS, applied),
    mutation("editsFetch", SYNCERS, applying),
    mutation("editSettle", SYNCERS, outcome),
    query(
        "fixPrompt",
        'query($id: ID!) { fixPrompt(input: {itemId: $id, request: "Fix it"}) }',
        REVIEWERS,
        item("id"),
    ),
    mutation("coachStart", REVIEWERS, item("itemId")),
    query(
        "coachConversation", "query($id: ID!) { coachConversation(id: $id) { id } }", ITS_AUTHOR, conversation
    ),
    mutation("coachAsk", ITS_AUTHOR, question),
    mutation("coachStop", ITS_AUTHOR, conversation),
    mutation("coachConversationDelete", ITS_AUTHOR, conversation),
    subscription("coachTurn", "subscription($id: ID!) { coachTurn(id: $id) { answer } }", ITS_AUTHOR, turn),
]
