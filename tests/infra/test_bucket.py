"""The file store in a real S3 server: MinIO from conda-forge, on loopback."""

import secrets
from dataclasses import astuple
from datetime import timedelta

import pytest

from nightdesk.client import Client
from nightdesk.infra import clock
from nightdesk.infra.errors import StartError
from nightdesk.infra.files.bucket import Bucket, BucketStore
from tests.support.caller import until
from tests.support.commands import report_at
from tests.support.reports import PNG, put, read_report, retain_after, stored_files, submit_file, upload
from tests.support.server import Server
from tests.support.services import minio


@pytest.fixture(scope="module")
async def bucket(tmp_path_factory):
    async with minio(tmp_path_factory.mktemp("minio")) as bucket:
        yield bucket


@pytest.fixture
async def store(bucket, desk, monkeypatch):
    """The server's own file store, for this test."""
    store = await BucketStore.open(bucket)
    monkeypatch.setitem(vars(desk), "files", store)
    return store


async def keys(store, folder):
    soon = clock.now() + timedelta(minutes=1)
    return [key async for batch in store.keys_written_before(folder, soon) for key in batch]


async def test_reports_are_stored_archived_and_purged_in_a_bucket(cast, desk, store):
    large = secrets.token_bytes(9_000_000)
    attachments = [{"filePath": await upload(cast.agent, "large.zip", large)}]
    attachments.append({"filePath": await upload(cast.agent, "empty.txt", b"")})
    id = (await cast.agent.submit(title="日次 報告", content="Kept.", attachments=attachments))["id"]
    for days, place in ((0, "/reports/sentinel/"), (31, "/archive/")):
        await retain_after(desk, cast.workspace_id, days)
        report = await read_report(cast.owner, id, "content attachments { downloadUrl }")
        downloads = [(await cast.owner.get(each["downloadUrl"])).content for each in report["attachments"]]
        assert (report["content"], downloads == [large, b""]) == ("Kept.", True)
        held = await keys(store, cast.workspace_id)
        assert len(held) == 3 and any(place in key for key in held)
    assert stored_files(desk, cast.workspace_id) == []
    await cast.owner.do("reportPurge", id=id)

    async def is_empty():
        return not await keys(store, cast.workspace_id)

    await until(is_empty)


async def test_an_upload_that_outgrows_the_quota_leaves_nothing_in_the_bucket(cast, store):
    async def body():
        for _ in range(12):
            yield b"\0" * 1_000_000

    await cast.owner.do("storageSet", workspaceId=cast.workspace_id, quotaBytes=10_000_000)
    assert (await put(cast.agent, "a.zip", body())).status_code == 413
    assert await keys(store, cast.workspace_id) == []


async def test_a_listed_key_is_the_key_that_was_written_and_a_folder_can_be_deleted(cast, store):
    report = await submit_file(cast.agent, "a.png", PNG, "downloadUrl")
    key = f"{cast.workspace_id}/reports/番人/2027_é-報告.md"
    await store.put(key, b"0123")
    assert key in await keys(store, cast.workspace_id)
    assert [chunk async for chunk in store.stream(key, 2)] == [b"23"]
    await store.delete_folder(cast.workspace_id)
    assert await keys(store, cast.workspace_id) == []
    assert (await cast.owner.get(report["downloadUrl"])).status_code == 404


def test_a_server_keeps_its_files_in_the_bucket_that_its_settings_name(bucket, tmp_path):
    names = ("URL", "ACCESS_KEY_ID", "SECRET_ACCESS_KEY", "ENDPOINT", "REGION")
    env = {f"NIGHTDESK_S3_{name}": value for name, value in zip(names, astuple(bucket), strict=True)}
    with Server(tmp_path, env=env) as server:
        client = Client(server.url, server.token, agent="Sentinel")
        report = client.submit_report(title="Kept", content="In a bucket.", type="audit", status="ok")
        assert report_at(server, report.view_url)["content"] == "In a bucket."
    assert not (tmp_path / "files").exists()


async def test_a_wrong_key_stops_the_start_with_its_cause(bucket):
    with pytest.raises(StartError, match=r"Cannot write to the bucket.*403"):
        await BucketStore.open(Bucket(bucket.url, "tester", "wrong-password", bucket.endpoint))
