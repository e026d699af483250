import base64

from tests.support.caller import until
from tests.support.reports import PNG, answer_of, refusal_of, titles, upload


async def test_one_agent_reads_what_another_wrote(cast):
    written = await answer_of(cast.agent, "workspace_write_file", path="prices.csv", content="a,b\r\n1,2\r\n")
    submitted = await answer_of(
        cast.agent,
        "platform_submit_report",
        title="Rivals",
        content="Two rivals cut their prices.",
        report_type="research",
        status="info",
        metrics={"rivals": 2},
        attachments=[{"title": "Prices", "file_path": written["file_path"], "file_type": "csv"}],
    )
    await cast.agent.submit()

    latest = await answer_of(
        cast.colleague, "platform_get_latest_report", agent_name="SENTINEL", report_type="research"
    )
    assert (latest["report_id"], latest["metrics"]) == (submitted["report_id"], {"rivals": 2})
    assert latest["content"] == "Two rivals cut their prices."
    for path in (latest["attachments"][0]["file_path"], written["file_path"]):
        assert (await answer_of(cast.colleague, "workspace_read_file", path=path))[
            "content"
        ] == "a,b\r\n1,2\r\n"
    [found] = (await answer_of(cast.colleague, "search_reports", query="cutting price"))["reports"]
    assert (found["file_path"], found["excerpt"]) == (submitted["file_path"], latest["content"])


async def test_the_latest_report_is_one_that_the_agent_wrote_where_there_is_any(cast):
    async def latest_title():
        return (await answer_of(cast.colleague, "platform_get_latest_report", agent_name="Sentinel"))["title"]

    async def fail_a_run(reports_after):
        run_id, run = await cast.agent.start()
        await run.do("runFinish", runId=run_id, status="FAILED")

        async def has_its_report():
            return (await cast.workspace("reports { totalCount }"))["totalCount"] == reports_after

        await until(has_its_report)

    assert "no report yet" in await refusal_of(
        cast.agent, "platform_get_latest_report", agent_name="sentinel"
    )
    await fail_a_run(1)
    assert await latest_title() == "Sentinel failed"
    await cast.agent.submit(title="My own")
    await fail_a_run(3)
    assert (await titles(cast))[0] == "Sentinel failed"
    assert await latest_title() == "My own"


async def test_a_long_file_comes_in_pages_that_split_no_character(cast):
    text = "añ日😀" * 30
    path, offset, pages = await upload(cast.agent, "a.txt", text.encode()), 0, []
    while offset is not None:
        page = await answer_of(cast.colleague, "workspace_read_file", path=path, offset=offset, limit=47)
        pages.append(page["content"])
        offset = page["next_offset"]
    assert ("".join(pages), len(pages) > 6) == (text, True)


async def test_a_binary_file_has_content_only_as_base64(cast):
    path = await upload(cast.agent, "a.png", PNG)
    assert (await answer_of(cast.colleague, "workspace_read_file", path=path))["content"] is None
    page = await answer_of(cast.colleague, "workspace_read_file", path=path, encoding="base64")
    assert base64.b64decode(page["content"]) == PNG


async def test_a_folder_lists_its_files_and_subfolders_in_pages(cast, monkeypatch):
    monkeypatch.setattr("nightdesk.domain.files.reading.FOLDER_PAGE", 2)
    for path in ("a.txt", "b/1.txt", "b/2.txt", "b-2.txt", "c.txt"):
        await upload(cast.agent, path, b"x")
    await cast.colleague.submit()

    async def listing(path, **more):
        page = await answer_of(cast.colleague, "workspace_read_file", path=path, **more)
        return [entry["path"].removeprefix("reports/") for entry in page["entries"]], page["next_after"]

    assert await listing("/") == await listing("reports") == (["sentinel/", "scout/"], None)
    first, after = await listing("/workspace/reports/sentinel/")
    assert first == ["sentinel/c.txt", "sentinel/b/"]
    assert await listing("reports/sentinel", after=after) == (["sentinel/b-2.txt", "sentinel/a.txt"], None)


async def test_nothing_of_another_workspace_can_be_reached(cast):
    await cast.owner.do("workspaceCreate", name="Other")
    there = {"workspace": "other", "agent": "Spy", "content": "classified"}
    report = await cast.owner.submit("filePath downloadUrl workspace { id }", **there)
    path, workspace_id = report["filePath"], report["workspace"]["id"]
    for attempt in (path, f"../{workspace_id}/{path}", f"{workspace_id}/{path}", "reports/spy"):
        assert await refusal_of(cast.agent, "workspace_read_file", path=attempt, workspace="other")
    assert "not found" in await refusal_of(cast.agent, "platform_get_latest_report", agent_name="Spy")
    assert (await answer_of(cast.agent, "search_reports", query="classified", workspace="other"))[
        "reports"
    ] == []
    assert (await cast.agent.get(report["downloadUrl"])).status_code == 404
    spy_id = (await cast.owner.submit("agent { id }", **there))["agent"]["id"]
    assert await titles(cast, agentId=spy_id) == await titles(cast, agentId=spy_id, status="OK") == []
