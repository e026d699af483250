import json
from datetime import timedelta
from zipfile import ZipFile

import pytest

from nightdesk.client import Client
from nightdesk.domain.upkeep.backing_up import back_up, restore
from nightdesk.infra import clock
from nightdesk.infra.backups import archive
from nightdesk.infra.database import Database
from nightdesk.infra.encryption import Vault
from nightdesk.infra.files.folder import FolderStore
from tests.backups.sample import ATTACHMENT, DESTINATION, PICTURE, SAMPLES, fill
from tests.support.commands import nightdesk, the_one_line
from tests.support.databases import empty_database, own_settings, sql
from tests.support.reports import retain_after
from tests.support.server import Server

FIRST = SAMPLES / "0.1.0.zip"
SHAPE = """
    SELECT conrelid::regclass::text, conname::text, pg_get_constraintdef(oid) FROM pg_constraint
    WHERE connamespace = 'public'::regnamespace
    UNION SELECT tgrelid::regclass::text, tgname, tgenabled::text FROM pg_trigger WHERE NOT tgisinternal
"""


@pytest.fixture
def target(stores, tmp_path):
    return own_settings(stores, tmp_path / "restored")


def succeeds(*arguments, env):
    done = nightdesk(*arguments, env=env)
    assert (done.returncode, done.stderr) == (0, b"")


def assert_whole(server, url):
    [(sealed,)] = sql(url, "SELECT sealed_url FROM alert_destinations")
    assert Vault(server.data_dir / "secret.key").decrypt(sealed) == DESTINATION
    stored = sql(url, "SELECT workspace_id || '/' || coalesce(key, path), size FROM files")
    assert [(key, (server.data_dir / "files" / key).stat().st_size) for key, _ in stored] == stored
    assert ATTACHMENT in [(server.data_dir / "files" / key).read_bytes() for key, _ in stored]
    found = '{ workspace(slug: "default") { reports(filter: {search: "backslashes"}) { nodes { title } } } }'
    assert server.graphql(found)["workspace"]["reports"]["nodes"] == [{"title": "Kept whole"}]
    Client(server.url, server.token, agent="Keeper").submit_report(
        title="Afterwards", content="It goes on.", type="audit", status="ok"
    )


def tables_in(backup):
    with ZipFile(backup) as zipped:
        names = [name for name in zipped.namelist() if name.startswith("tables/")]
        return {name: sorted(zipped.read(name).splitlines()) for name in names}


def test_a_running_embedded_desk_moves_to_external_servers_row_for_row(tmp_path, target, stores, desk):
    with Server(tmp_path / "embedded", "--no-worker") as source:
        fill(source, tmp_path)
        succeeds("backup", tmp_path / "a.zip", "--data-dir", source.data_dir, env={})
        picture = source.graphql(PICTURE)
    assert (tmp_path / "a.zip").stat().st_mode & 0o777 == 0o600

    succeeds("restore", tmp_path / "a.zip", env=target)
    succeeds("backup", tmp_path / "b.zip", env=target)
    url = target["NIGHTDESK_DATABASE_URL"]
    assert tables_in(tmp_path / "b.zip") == tables_in(tmp_path / "a.zip")
    assert set(sql(url, SHAPE)) == set(sql(stores["database_url"], SHAPE))
    with Server(target["NIGHTDESK_DATA_DIR"], "--no-worker", env=target) as moved:
        assert moved.graphql(PICTURE, token=source.token) == picture
        assert_whole(moved, url)

    assert "overwrites nothing" in the_one_line(nightdesk("restore", tmp_path / "a.zip", env=target))
    assert "exists already" in the_one_line(nightdesk("backup", tmp_path / "a.zip", env=target))
    next((moved.data_dir / "files").rglob("*_afterwards.md")).unlink()
    assert "1 of the files" in the_one_line(nightdesk("backup", tmp_path / "c.zip", env=target))
    assert tables_in(tmp_path / "c.zip")


@pytest.mark.parametrize("backup", sorted(SAMPLES.glob("*.zip")), ids=lambda path: path.stem)
def test_the_sample_backup_of_each_release_comes_back_whole(backup, target):
    succeeds("restore", backup, env=target)
    url = target["NIGHTDESK_DATABASE_URL"]
    # A migration that moves rows on purpose says here where they went.
    for name, rows in tables_in(backup).items():
        assert sql(url, f"SELECT count(*) FROM {name.removeprefix('tables/')}")[0][0] >= len(rows), name
    with Server(target["NIGHTDESK_DATA_DIR"], "--no-worker", env=target) as server:
        assert server.graphql(PICTURE) == json.loads(backup.with_suffix(".json").read_text())
        assert_whole(server, url)


async def test_files_that_are_archived_or_purged_during_a_backup_leave_no_hole(cast, desk, stores, tmp_path):
    kept, purged = await cast.agent.submit(content="Kept."), await cast.agent.submit(content="Purged.")

    class MovingOn:
        """The desk's store, which changes under the first snapshot."""

        has_moved = False

        async def stream(self, key):
            if not self.has_moved:
                self.has_moved = True
                await cast.owner.do("reportPurge", id=purged["id"])
                await retain_after(desk, cast.workspace_id, 31)
            async for chunk in desk.files.stream(key):
                yield chunk

    with archive.writing(tmp_path / "a.zip") as zipped:
        await back_up(desk.database, MovingOn(), desk.vault, zipped)
    url, files = empty_database(stores["database_url"]), FolderStore(tmp_path / "files")
    database = Database(url)
    with archive.reading(tmp_path / "a.zip") as (zipped, manifest):
        contents = await restore(database, files, Vault(tmp_path / "secret.key"), zipped, manifest)
    await database.close()

    assert [key for key in contents.missing if key.startswith(cast.workspace_id)] == []
    reports = sql(url, "SELECT id, file_state FROM reports WHERE workspace_id = $1", cast.workspace_id)
    assert reports == [(kept["id"], "ARCHIVED")]
    [[key]] = [
        keys async for keys in files.keys_written_before(cast.workspace_id, clock.now() + timedelta(1))
    ]
    assert "/archive/" in key


def cut_short(path):
    path.write_bytes(FIRST.read_bytes()[:-1000])


def with_a_wrong_byte(path):
    content = bytearray(FIRST.read_bytes())
    with ZipFile(FIRST) as zipped:
        content[zipped.getinfo("tables/reports").header_offset + 200] ^= 1
    path.write_bytes(content)


def from_a_newer_release(path):
    with ZipFile(FIRST) as zipped, ZipFile(path, "w") as newer:
        manifest = json.loads(zipped.read("manifest.json")) | {"revision": "9999"}
        newer.writestr("manifest.json", json.dumps(manifest))


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (cut_short, "not a whole"),
        (with_a_wrong_byte, "not a whole"),
        (from_a_newer_release, "newer Nightdesk"),
    ],
)
def test_an_unusable_backup_is_refused_before_anything_is_made(make, cause, tmp_path):
    make(tmp_path / "a.zip")
    assert cause in the_one_line(
        nightdesk("restore", tmp_path / "a.zip", "--data-dir", tmp_path / "d", env={})
    )
    assert not (tmp_path / "d").exists()


def test_a_restore_under_another_key_is_refused_and_can_be_run_again(target):
    line = the_one_line(nightdesk("restore", FIRST, env=target | {"NIGHTDESK_SECRET_KEY": "k" * 32}))
    assert "unset NIGHTDESK_SECRET_KEY" in line
    succeeds("restore", FIRST, env=target)

    sql(target["NIGHTDESK_DATABASE_URL"], "UPDATE alembic_version SET version_num = '9999'")
    assert "newer Nightdesk" in the_one_line(nightdesk("serve", "--port", 0, env=target))
