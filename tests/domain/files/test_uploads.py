import asyncio
import base64
import tracemalloc
from datetime import timedelta

import pytest

from nightdesk.domain.files.orphans import remove_orphans
from tests.support.caller import until
from tests.support.reports import (
    GITHUB_TOKEN,
    PNG,
    answer_of,
    put,
    read_report,
    refusal_of,
    stored_files,
    submit_file,
    upload,
)

REPORT = {"title": "T", "type": "AUDIT", "status": "OK"}


async def used(cast):
    return (await cast.workspace("storage { usedBytes }"))["usedBytes"]


async def limit(cast, quota):
    await cast.owner.do("storageSet", workspaceId=cast.workspace_id, quotaBytes=quota)


@pytest.mark.parametrize(
    ("name", "type", "media_type"),
    [
        ("a.md", "MARKDOWN", "text/markdown; charset=utf-8"),
        ("a.PDF", "PDF", "application/pdf"),
        ("a.csv", "CSV", "text/csv; charset=utf-8"),
        ("a.png", "IMAGE", "image/png"),
        ("a.doc", "DOCUMENT", "application/msword"),
        ("a.xls", "SPREADSHEET", "application/vnd.ms-excel"),
        ("a.mp3", "AUDIO", "audio/mpeg"),
        ("a.mp4", "VIDEO", "video/mp4"),
        ("a.tar.gz", "ARCHIVE", "application/gzip"),
        ("a.js", "TEXT", "text/plain; charset=utf-8"),
        ("a.bin", "OTHER", "application/octet-stream"),
    ],
)
async def test_a_report_of_any_type_comes_back_whole_under_its_type_and_name(cast, name, type, media_type):
    report = await submit_file(cast.agent, name, PNG, "fileType filePath downloadUrl content")
    response = await cast.member.get(report["downloadUrl"])
    assert (report["fileType"], response.headers["content-type"], response.content) == (type, media_type, PNG)
    assert report["filePath"].endswith(f"_figures{name[1:].lower()}")
    assert f'filename="{report["filePath"].rpartition("/")[2]}"' in response.headers["content-disposition"]
    assert (report["content"] is None) == ("charset" not in media_type)


async def test_a_report_with_attachments_gets_a_folder_of_its_own_each_time(cast):
    folders = []
    for night in (b"one", b"two"):
        paths = [await upload(cast.agent, name, night) for name in ("x/図.csv", "y/図.csv", "report.md")]
        report = await cast.agent.submit(
            "filePath downloadUrl attachments { title filePath downloadUrl }",
            attachments=[{"filePath": path} for path in paths],
        )
        folder, _, name = report["filePath"].rpartition("/")
        names = [each["filePath"].removeprefix(folder) for each in report["attachments"]]
        assert (name, names) == ("report.md", ["/図.csv", "/図-2.csv", "/report-2.md"])
        own = (await cast.owner.get(report["downloadUrl"])).headers["content-disposition"]
        assert f'filename="{folder.rpartition("/")[2]}.md"' in own
        folders.append((folder, report["attachments"][0]["downloadUrl"]))
    assert folders[0][0] != folders[1][0]
    downloads = [await cast.owner.get(url) for _, url in folders]
    assert [download.content for download in downloads] == [b"one", b"two"]
    assert downloads[0].headers["content-disposition"].endswith("''%E5%9B%B3.csv")


async def test_reports_of_one_title_at_one_moment_never_share_a_file(cast):
    reports = await asyncio.gather(
        *(cast.agent.submit("filePath content", title="日次 報告", content=f"{n}") for n in range(8))
    )
    assert len({report["filePath"] for report in reports}) == 8
    assert [report["content"] for report in reports] == [f"{n}" for n in range(8)]
    assert all("_日次-報告" in report["filePath"] for report in reports)


async def test_a_submitted_file_never_changes(cast):
    attachments = [{"filePath": await upload(cast.agent, "chart.png", PNG)}]
    report = await cast.agent.submit("filePath attachments { filePath }", attachments=attachments)
    chart, flat = report["attachments"][0]["filePath"], (await cast.agent.submit("filePath"))["filePath"]
    for path in (report["filePath"], chart, flat):
        assert (await put(cast.agent, path, b"other")).status_code == 409
        assert (await cast.agent.http.delete(f"/files/{path}", headers=cast.agent.headers)).status_code == 409
    assert (await put(cast.agent, chart.replace("chart", "new"), b"other")).status_code == 409
    code, _ = await cast.agent.refused(
        "reportSubmit", **REPORT, content="x", attachments=[{"filePath": chart}]
    )
    assert code == "CONFLICT"
    assert (await cast.owner.get(f"/files/{cast.workspace_id}/{chart}")).content == PNG


async def test_a_repeated_upload_is_stored_once(cast, desk):
    assert await upload(cast.agent, "a.png", PNG) == await upload(cast.agent, "a.png", PNG)
    assert (await used(cast), len(stored_files(desk, cast.workspace_id))) == (len(PNG), 1)


@pytest.mark.parametrize(
    "path",
    ["../x", "reports/sentinel/../scout/x", "reports/scout/x", "reports/x", "a\\b", "a\0b", "", "x" * 300],
)
async def test_an_agent_writes_only_in_its_own_folder(cast, desk, path):
    refusal = await refusal_of(cast.agent, "workspace_write_file", path=path, content="x")
    assert refusal.startswith(("INVALID", "FORBIDDEN"))
    assert stored_files(desk, cast.workspace_id) == []


async def test_an_agent_cannot_attach_a_colleagues_file_or_a_missing_one(cast):
    theirs = await upload(cast.colleague, "a.png", PNG)
    for path, code in ((theirs, "FORBIDDEN"), ("nothing.png", "NOT_FOUND")):
        attachments = [{"filePath": path}]
        assert (await cast.agent.refused("reportSubmit", **REPORT, content="x", attachments=attachments))[
            0
        ] == code


@pytest.mark.parametrize("name", ["page.html", "image.svg"])
async def test_html_and_svg_are_served_as_sandboxed_downloads(cast, name):
    report = await submit_file(cast.agent, name, b"<script>alert(1)</script>", "downloadUrl")
    headers = (await cast.owner.get(report["downloadUrl"] + "&inline")).headers
    assert headers["content-disposition"].startswith("attachment")
    assert headers["content-security-policy"].startswith("sandbox;")


@pytest.mark.parametrize("name", ["run.log", ".env", "Dockerfile"])
async def test_credentials_in_an_uploaded_text_file_never_reach_the_store(cast, desk, name):
    await upload(cast.agent, name, b"caf\xe9\r\n" + GITHUB_TOKEN.encode() + b"\r\n")
    [file] = stored_files(desk, cast.workspace_id)
    assert file.read_bytes() == b"caf\xe9\r\n[redacted:github_token]\r\n"


async def test_ten_megabytes_go_inline_and_a_byte_more_does_not(cast):
    most = bytes(range(256)) * 40_960

    def file(content):
        return {"path": "a.bin", "content": base64.b64encode(content).decode(), "encoding": "base64"}

    assert "10 MB" in await refusal_of(cast.agent, "workspace_write_file", **file(most + b"x"))
    assert (await answer_of(cast.agent, "workspace_write_file", **file(most)))["size"] == len(most)


async def test_a_large_text_file_streams_up_and_down_in_constant_memory(cast):
    line, lines = b"all is well tonight, as it was last night\n" * 1500, 400

    async def body():
        for _ in range(lines):
            yield line

    await upload(cast.agent, "warm-up.log", line)
    tracemalloc.start()
    try:
        path, size = await upload(cast.agent, "large.log", body()), 0
        url = f"/files/{cast.workspace_id}/{path}"
        async with cast.agent.http.stream("GET", url, headers=cast.agent.headers) as response:
            async for chunk in response.aiter_bytes():
                size += len(chunk)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert size == len(line) * lines
    assert peak < size / 3


async def test_the_quota_is_exact_under_concurrent_uploads_and_submissions(cast, desk):
    await limit(cast, 5000)
    uploads = [put(cast.agent, f"{n}.bin", b"\0" * 1000) for n in range(6)]
    reports = [cast.colleague.attempt("reportSubmit", **REPORT, content="x" * 1000) for _ in range(6)]
    results = await asyncio.gather(*uploads, *reports)
    accepted = [each.status_code == 201 for each in results[:6]] + [
        not each["userErrors"] for each in results[6:]
    ]
    assert (sum(accepted), await used(cast), len(stored_files(desk, cast.workspace_id))) == (5, 5000, 5)


async def test_over_quota_a_submission_is_refused_with_the_figures_and_leaves_nothing(cast, desk):
    await limit(cast, 100)

    async def unannounced():
        yield b"x" * 101

    code, message = await cast.agent.refused("reportSubmit", **REPORT, content="x" * 101)
    assert code == "LIMIT_REACHED"
    assert "101 bytes" in message and "0 of 100 bytes" in message
    assert (await put(cast.agent, "a.txt", unannounced())).status_code == 413
    assert (await put(cast.agent, "a.txt", b"x" * 20_000_000, connection="close")).status_code == 413
    counts = await cast.workspace("reports { totalCount } runs { totalCount }")
    assert counts == {"reports": {"totalCount": 0}, "runs": {"totalCount": 0}}
    assert (await used(cast), stored_files(desk, cast.workspace_id)) == (0, [])


async def test_a_run_in_a_full_workspace_still_gets_its_automatic_report(cast):
    await limit(cast, 1)
    run_id, run = await cast.agent.start()
    await run.do("runFinish", runId=run_id, status="FAILED")

    async def reports():
        return (await cast.workspace("reports { nodes { id fileSize } }"))["nodes"]

    [report] = await until(reports)
    assert "failed" in (await read_report(cast.owner, report["id"], "content"))["content"]
    assert await used(cast) == report["fileSize"]


async def test_the_sweep_removes_only_files_that_no_row_owns(cast, desk):
    await cast.agent.submit(attachments=[{"filePath": await upload(cast.agent, "a.png", PNG)}])
    owned = stored_files(desk, cast.workspace_id)
    for key in ("uploads/fil_lost", "reports/sentinel/lost.md"):
        await desk.files.put(f"{cast.workspace_id}/{key}", b"lost")
    async with desk.write() as uow:
        uow.now += timedelta(days=2)
        await remove_orphans(uow)
    assert stored_files(desk, cast.workspace_id) == owned
