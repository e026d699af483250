from tests.api.access.matrix import (
    ANY_RECORDER,
    NOT_FOUND,
    OPERATORS,
    REVIEWERS,
    mutation,
    only,
    query,
    subscription,
)

ANY_SYNCER = only("owner", "operator", "outsider", "sync")
ITEM = {"digest": "0" * 32, "key": "a.md", "path": "a.md", "kind": "AGENT", "tool": "CODEX", "name": "a"}
UPLOAD = {"name": "repo", "items": [ITEM | {"content": "Hello"}]}
USE = {"kind": "USE", "itemKind": "SKILL", "itemName": "pdf"}


async def folder(cast):
    return {"id": await cast.sync.do("folderSync", "folderId", **UPLOAD)}


async def synced_item(cast):
    in_folder = f'filter: {{folderId: "{(await folder(cast))["id"]}"}}'
    [node] = (await cast.workspace(f"healthItems({in_folder}) {{ nodes {{ id version }} }}"))["nodes"]
    return node


def item(key):
    async def given(cast):
        return {key: (await synced_item(cast))["id"]}

    return given


CASES = [
    query(
        "healthItem",
        "query($id: ID!) { healthItem(id: $id) { id } }",
        REVIEWERS | {"agent": NOT_FOUND, "key": NOT_FOUND},
        item("id"),
    ),
    mutation("folderSync", ANY_SYNCER, lambda _: UPLOAD),
    mutation("folderRemove", OPERATORS, folder),
    mutation("healthItemLink", OPERATORS, item("itemId")),
    mutation("signalsRecord", ANY_RECORDER, lambda _: {"agent": "Sentinel", "signals": [USE]}),
    mutation("evalResultRecord", ANY_SYNCER, lambda _: {"eval": "smoke", "passRate": 1}),
    subscription(
        "health",
        "subscription($id: ID!) { health(workspaceId: $id) { secrets } }",
        REVIEWERS,
        lambda cast: {"id": cast.workspace_id},
    ),
]
