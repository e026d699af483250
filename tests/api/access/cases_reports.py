from tests.api.access.matrix import ANY_RECORDER, READERS, REVIEWERS, mutation, query, route, tool

REPORT = {"agent": "Sentinel", "title": "Title", "content": "Content"}


def report(key, field="id", **more):
    async def given(cast):
        return {key: (await cast.colleague.submit(field))[field]} | more

    return given


CASES = [
    query("report", "query($id: ID!) { report(id: $id) { content } }", READERS, report("id")),
    mutation("reportSubmit", ANY_RECORDER, lambda _: REPORT | {"type": "AUDIT", "status": "OK"}),
    mutation("reportGrade", REVIEWERS, report("reportId", grade=4)),
    tool("platform_submit_report", ANY_RECORDER, lambda _: REPORT | {"report_type": "audit", "status": "ok"}),
    route("GET", "/files/{workspace_id}/{path:path}", READERS, report("url", "downloadUrl")),
]
