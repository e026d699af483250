from tests.api.access.matrix import (
    ADMINS,
    ANY_READER,
    ANY_RECORDER,
    FORBIDDEN,
    NOT_FOUND,
    READERS,
    RECORDERS,
    REVIEWERS,
    mutation,
    query,
    route,
    tool,
)
from tests.support.reports import put

REPORT = {"agent": "Sentinel", "title": "Title", "content": "Content"}
FILE = {"agent": "Sentinel", "path": "a.txt", "content": "Content"}
# These act on a file in the caller's own workspace, and the outsider's has none.
FILE_OWNERS = RECORDERS | {"sync": FORBIDDEN}


def report(key, field="id", **more):
    async def given(cast):
        return {key: (await cast.colleague.submit(field))[field]} | more

    return given


def after_an_upload(**values):
    async def given(cast):
        await put(cast.agent, "a.txt", b"Content")
        return dict(values)

    return given


async def several_reports(cast):
    return {"reportIds": [(await cast.colleague.submit())["id"]], "grade": 4}


async def an_agent_that_reported(cast):
    await cast.colleague.submit()
    return {"agent_name": "Scout"}


CASES = [
    query("report", "query($id: ID!) { report(id: $id) { content } }", READERS, report("id")),
    mutation("reportSubmit", ANY_RECORDER, lambda _: REPORT | {"type": "AUDIT", "status": "OK"}),
    mutation(
        "reportSubmitFile",
        FILE_OWNERS,
        after_an_upload(agent="Sentinel", title="Title", filePath="a.txt", type="AUDIT", status="OK"),
    ),
    mutation("reportGrade", REVIEWERS, report("reportId", grade=4)),
    mutation("reportGradeMany", REVIEWERS, several_reports),
    mutation("reportGradeClear", REVIEWERS, report("id")),
    mutation("reportPurge", ADMINS, report("id")),
    mutation("fileWrite", ANY_RECORDER, lambda _: FILE),
    mutation("storageSet", ADMINS, lambda cast: {"workspaceId": cast.workspace_id, "retentionDays": 7}),
    mutation(
        "digestLook",
        REVIEWERS,
        lambda cast: {"workspaceId": cast.workspace_id, "through": "2026-01-01T00:00Z"},
    ),
    tool("platform_submit_report", ANY_RECORDER, lambda _: REPORT | {"report_type": "audit", "status": "ok"}),
    tool("platform_get_latest_report", ANY_READER | {"outsider": NOT_FOUND}, an_agent_that_reported),
    tool("search_reports", ANY_READER, lambda _: {"query": "well"}, in_workspace=True),
    tool("workspace_read_file", ANY_READER | {"outsider": NOT_FOUND}, report("path", "filePath")),
    tool("workspace_write_file", ANY_RECORDER, lambda _: FILE),
    route("GET", "/files/{workspace_id}/{path:path}", READERS, report("url", "downloadUrl")),
    route("PUT", "/files/{path:path}", ANY_RECORDER, lambda _: {"url": "/files/a.txt?agent=Sentinel"}),
    route("DELETE", "/files/{path:path}", FILE_OWNERS, after_an_upload(url="/files/a.txt?agent=Sentinel")),
    route(
        "GET",
        "/exports/{workspace_id}/reports.{format}",
        READERS,
        lambda cast: {"url": f"/exports/{cast.workspace_id}/reports.csv?period=DAY"},
    ),
]
