import pytest

from nightdesk.domain.access.models import Workspace
from nightdesk.domain.access.rights import Actor, Right
from nightdesk.domain.files.reading import fetch_file, read_page
from nightdesk.domain.files.writing import OwnFile, discard_file
from nightdesk.domain.inputs import ById
from nightdesk.domain.reports.retention import apply_retention, purge_report
from nightdesk.domain.routines.review import review_runs
from nightdesk.domain.upkeep.disk import note_free_space
from tests.support.caller import until
from tests.support.reports import (
    PNG,
    answer_of,
    read_report,
    retain_after,
    set_back,
    stored_files,
    titles,
    upload,
)

TEXT = "Intro.\n\n" + "The walrus is well. " * 500
FILES = "fileState content downloadUrl attachments { downloadUrl }"
STATS = "reportStats { total averageGrade ungradedCount }"


async def a_report(cast, **values):
    attachments = [{"filePath": await upload(cast.agent, "chart.png", PNG)}]
    report = await cast.agent.submit("id filePath", content=TEXT, attachments=attachments, **values)
    await cast.owner.do("reportGrade", reportId=report["id"], grade=4)
    return report


async def sizes(cast):
    return tuple((await cast.workspace("storage { usedBytes archiveBytes }")).values())


async def test_after_thirty_days_files_are_compressed_leave_the_quota_and_stay_readable(cast, desk):
    report = await a_report(cast)
    await retain_after(desk, cast.workspace_id, 29)
    assert await sizes(cast) == (len(TEXT) + len(PNG), 0)
    await retain_after(desk, cast.workspace_id, 31)

    archived = sum(file.stat().st_size for file in stored_files(desk, cast.workspace_id))
    assert await sizes(cast) == (0, archived) and archived < 500
    now = await read_report(cast.owner, report["id"], FILES)
    assert (now["fileState"], now["content"]) == ("ARCHIVED", TEXT)
    assert (await cast.owner.get(now["attachments"][0]["downloadUrl"])).content == PNG
    page = await answer_of(cast.colleague, "workspace_read_file", path=report["filePath"], offset=8, limit=10)
    assert (page["content"], page["archived"]) == ("The walrus", True)
    assert await titles(cast, search="walrus") == ["Health check"]


async def test_a_file_that_is_archived_as_its_reader_starts_is_still_read(cast, desk):
    report = await a_report(cast)
    reader = Actor(cast.organisation_id, {cast.workspace_id: Right.READ})
    async with desk.read() as uow:
        file = await fetch_file(uow, reader, cast.workspace_id, report["filePath"])
    await retain_after(desk, cast.workspace_id, 31)
    assert (await read_page(desk, file)).content == TEXT


async def test_a_file_that_is_missing_from_the_store_holds_up_no_other(cast, desk):
    lost, kept = await cast.agent.submit("filePath downloadUrl"), await cast.agent.submit()
    await desk.files.delete(f"{cast.workspace_id}/{lost['filePath']}")
    await retain_after(desk, cast.workspace_id, 31)
    assert await read_report(cast.owner, kept["id"], "fileState") == {"fileState": "ARCHIVED"}
    assert (await cast.owner.get(lost["downloadUrl"])).status_code == 404


async def test_deletion_leaves_a_tombstone_and_the_statistics_do_not_move(cast, desk):
    report, chosen = await a_report(cast), {"deletesOldFiles": True, "retentionDays": 7}
    before = await cast.workspace(STATS)
    await cast.owner.do("storageSet", workspaceId=cast.workspace_id, **chosen)
    await retain_after(desk, cast.workspace_id, 8)

    tombstone = {"fileState": "DELETED", "content": None, "downloadUrl": None}
    assert await read_report(cast.owner, report["id"], FILES) == tombstone | {
        "attachments": [{"downloadUrl": None}]
    }
    assert (await sizes(cast), stored_files(desk, cast.workspace_id)) == ((0, 0), [])
    assert await cast.workspace(STATS) == before
    assert (await titles(cast, search="walrus"), await titles(cast, search="health")) == (
        [],
        ["Health check"],
    )


async def test_old_steps_are_dropped_only_where_the_workspace_chooses_it(cast, desk):
    run_id, run = await cast.agent.start()
    await run.submit()
    await run.do("runFinish", runId=run_id, status="SUCCEEDED", steps=[{"kind": "TOOL", "name": "curl"}])

    async def steps_after(days, kept):
        await cast.owner.do("storageSet", workspaceId=cast.workspace_id, stepRetentionDays=kept)
        await retain_after(desk, cast.workspace_id, days)
        return (await cast.owner.query(f'{{ run(id: "{run_id}") {{ steps {{ totalCount }} }} }}'))["steps"][
            "totalCount"
        ]

    assert [await steps_after(400, 0), await steps_after(9, 10), await steps_after(11, 10)] == [1, 1, 0]


async def test_a_purge_takes_the_report_its_files_and_its_search_entry_at_once(cast, desk):
    archived = await a_report(cast)
    await retain_after(desk, cast.workspace_id, 31)
    for report in (archived, await a_report(cast)):
        await cast.owner.do("reportPurge", id=report["id"])
        assert await read_report(cast.owner, report["id"], "id") is None
    assert await sizes(cast) == (0, 0)
    assert await titles(cast, search="walrus") == await titles(cast) == []
    await until(lambda: not stored_files(desk, cast.workspace_id))


@pytest.mark.parametrize("is_automatic", [False, True])
async def test_no_automatic_report_takes_the_place_of_a_purged_one(cast, desk, is_automatic):
    run_id, _ = await cast.agent.start()
    if not is_automatic:
        await a_report(cast, runId=run_id)
    await cast.agent.do("runFinish", runId=run_id, status="SUCCEEDED")

    async def reports_after_a_review():
        async with desk.write() as uow:
            await review_runs(uow, run_id)
        return await cast.workspace("reports { nodes { id automatic } }")

    [report] = (await reports_after_a_review())["nodes"]
    assert report["automatic"] == is_automatic
    await cast.owner.do("reportPurge", id=report["id"])
    assert await reports_after_a_review() == {"nodes": []}


async def test_a_purge_or_a_discard_that_does_not_commit_loses_no_file(cast, desk):
    report, draft = await a_report(cast), await upload(cast.agent, "draft.png", PNG)
    actor = Actor(cast.organisation_id, {cast.workspace_id: ~Right(0)}, agent_id=cast.agent.id)
    with pytest.raises(ConnectionError):
        async with desk.write() as uow:
            await purge_report(uow, actor, ById(id=report["id"]))
            await discard_file(uow, actor, OwnFile(path=draft))
            raise ConnectionError
    assert await read_report(cast.owner, report["id"], "content") == {"content": TEXT}
    assert (await cast.owner.get(f"/files/{cast.workspace_id}/{draft}")).content == PNG


async def test_a_workspace_whose_file_cannot_be_read_holds_up_no_other(cast, desk):
    unreadable, kept = await cast.agent.submit(), await cast.outsider.submit(agent="Scout")
    for report in (unreadable, kept):
        await set_back(desk, report["id"], days=31)
    [file] = stored_files(desk, cast.workspace_id)
    file.unlink()
    file.mkdir()
    try:
        with pytest.raises(IsADirectoryError):
            async with desk.write() as uow:
                await apply_retention(uow)
    finally:
        file.rmdir()
    assert await read_report(cast.outsider, kept["id"], "fileState") == {"fileState": "ARCHIVED"}


async def test_a_workspace_with_reports_can_be_deleted(cast):
    await a_report(cast)
    assert await cast.owner.do("workspaceDelete", "deletedId", id=cast.workspace_id) == cast.workspace_id


async def test_low_disk_space_raises_one_issue_which_is_resolved_when_there_is_room(cast, desk):
    async def issues_at(free_gb):
        async with desk.write() as uow:
            await note_free_space(uow, await uow.db.get(Workspace, cast.workspace_id), free_gb * 2**30, 2**40)
        return [issue["status"] for issue in (await cast.workspace("issues { nodes { status } }"))["nodes"]]

    assert [await issues_at(free) for free in (50, 4, 3, 50)] == [[], ["OPEN"], ["OPEN"], ["RESOLVED"]]
