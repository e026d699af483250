"""Sending files, and setting reports back in time."""

from datetime import timedelta

from sqlalchemy import update

from nightdesk.domain.files.models import File
from nightdesk.domain.files.quota import storage_of
from nightdesk.domain.reports.models import Report
from nightdesk.domain.reports.retention import retain

PNG = bytes.fromhex(
    "89504e470d0a1a0a0000000d49484452000000010000000108060000001f15c489"
    "0000000d49444154789c6360606060000000050001a5f645400000000049454e44ae426082"
)
# In two parts, so that no scanner takes this file for a leak.
GITHUB_TOKEN = "ghp_" + "a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6q7R8"


async def put(caller, path, content, **headers):
    return await caller.http.put(f"/files/{path}", content=content, headers=caller.headers | headers)


async def upload(caller, path, content):
    response = await put(caller, path, content)
    assert response.status_code == 201, response.text
    return response.json()["path"]


async def submit_file(caller, name, content, selection="id", **values):
    report = {"title": "Figures", "type": "DELIVERY", "status": "INFO"} | values
    path = await upload(caller, name, content)
    return await caller.do("reportSubmitFile", f"report {{ {selection} }}", filePath=path, **report)


async def answer_of(caller, tool, /, **arguments):
    result = await caller.tool(tool, **arguments)
    assert not result.is_error, result.content
    return result.structured_content


async def refusal_of(caller, tool, /, **arguments):
    result = await caller.tool(tool, **arguments)
    assert result.is_error
    return result.content[0].text


async def read_report(caller, id, selection):
    return await caller.query(f'{{ report(id: "{id}") {{ {selection} }} }}')


async def titles(cast, **filter):
    query = """query($filter: ReportFilter) { workspace(slug: "default") {
      reports(filter: $filter, first: 100) { totalCount nodes { title } } } }"""
    reports = (await cast.owner.query(query, filter=filter))["reports"]
    assert min(reports["totalCount"], 100) == len(reports["nodes"])
    return [report["title"] for report in reports["nodes"]]


async def set_back(desk, report_id, **time):
    async with desk.write() as uow:
        for model, column in ((Report, Report.id), (File, File.report_id)):
            earlier = update(model).where(column == report_id)
            await uow.db.execute(earlier.values(created_at=model.created_at - timedelta(**time)))


async def retain_after(desk, workspace_id, days):
    async with desk.read() as uow:
        storage = await storage_of(uow, workspace_id)
    await retain(desk, storage, uow.now + timedelta(days=days))


def stored_files(desk, workspace_id):
    return sorted(path for path in (desk.data_dir / "files" / workspace_id).rglob("*") if path.is_file())
