import json
import signal
import subprocess
from contextlib import contextmanager
from itertools import count

import pytest

from nightdesk.client.connection import Connection
from nightdesk.client.syncing.uploading import FolderSync
from nightdesk.definitions import scan
from tests.definitions.folders import EVERY_FORMAT, write
from tests.support.commands import nightdesk
from tests.support.definitions import agent, skill
from tests.support.server import NIGHTDESK, Server, environment, eventually

KEY = "ghp_" + "a1B2c3D4e5" * 3 + "f6G7h8"
_numbers = count()


@pytest.fixture
def slug(served):
    create = "mutation($name: String!) { workspaceCreate(input: {name: $name}) { workspace { slug } } }"
    return served.graphql(create, name=f"synced-{next(_numbers)}")["workspaceCreate"]["workspace"]["slug"]


@pytest.fixture
def sync(served, slug):
    def sync(*arguments):
        done = nightdesk("sync", *arguments, "--workspace", slug, env={"NIGHTDESK_DATA_DIR": served.data_dir})
        return done.returncode, (done.stdout + done.stderr).decode()

    return sync


def items(server, slug="default"):
    query = "query($slug: String!) { workspace(slug: $slug) { healthItems { nodes { name content } } } }"
    nodes = server.graphql(query, slug=slug)["workspace"]["healthItems"]["nodes"]
    return {node["name"]: node["content"] for node in nodes}


@contextmanager
def watching(server, *arguments):
    command = [*NIGHTDESK, "sync", "--watch", *map(str, arguments)]
    with subprocess.Popen(command, env=environment(NIGHTDESK_DATA_DIR=server.data_dir)) as process:
        try:
            yield
        finally:
            process.send_signal(signal.SIGINT)
    assert process.returncode == 0


def test_a_folder_with_problems_is_stored_and_personal_files_only_when_asked(served, slug, sync, tmp_path):
    write(
        tmp_path,
        agent("scout") | {".claude/agents/mute.md": "---\nname: mute\n---\n", "CLAUDE.local.md": "Me"},
    )

    code, said = sync(tmp_path)
    assert (code, "2 items (2 added), 1 problem" in said, "1 personal file" in said) == (0, True, True)
    assert list(items(served, slug)) == ["mute", "scout"]

    assert "3 items (1 added)" in sync(tmp_path, "--personal")[1]


def test_whatever_the_scanner_reads_the_server_takes(served, slug, sync, tmp_path):
    tools = ", ".join(f"tool{number}" for number in range(1500))
    write(tmp_path, EVERY_FORMAT | agent("odd", tools=tools, model="m" * 5000) | {".cursor/rules/ .mdc": ""})

    assert sync(tmp_path)[0] == 0
    count = "query($slug: String!) { workspace(slug: $slug) { healthItems { totalCount } } }"
    stored = served.graphql(count, slug=slug)["workspace"]["healthItems"]["totalCount"]
    assert stored == sum(not item.personal for item in scan(tmp_path).items)


def test_a_mistyped_empty_or_other_folder_wipes_nothing(served, slug, sync, tmp_path):
    ours, twin = tmp_path / "a/repo", tmp_path / "b/repo"
    write(ours, agent("scout"))
    sync(ours)

    assert sync(tmp_path / "a/rpeo") == (
        1,
        f"nightdesk: {tmp_path}/a/rpeo is not a folder, so nothing was sent.\n",
    )
    write(twin, {".mcp.json": "{}"})
    code, said = sync(twin)
    assert (code, "--force" in said) == (1, True)
    write(twin, agent("other"))
    code, said = sync(twin)
    assert (code, "--name" in said) == (1, True)
    assert list(items(served, slug)) == ["scout"]

    assert sync(twin, "--name", "twin")[0] == 0
    assert list(items(served, slug)) == ["other", "scout"]


def test_only_what_changed_is_sent_and_no_secret_leaves_the_machine(served, slug, tmp_path):
    class Recording(Connection):
        def execute(self, query, variables):
            sent.append(json.dumps(variables))
            return super().execute(query, variables)

    def sync_afresh():
        sent.clear()
        folder = FolderSync(Recording(served.url, served.token), tmp_path, slug)
        folder.send(folder.read())
        return "".join(sent)

    sent = []
    write(tmp_path, agent("scout", f"First text, {KEY}") | skill("pdf", "Other text"))
    first = sync_afresh()
    write(tmp_path, agent("scout", "Second text"))
    second = sync_afresh()

    assert ("First text" in first, "Other text" in first, KEY in first) == (True, True, False)
    assert ("Second text" in second, "Other text" in second) == (True, False)


def test_watch_follows_edits_new_folders_and_deletions(served, slug, tmp_path):
    write(tmp_path, agent("scout"))
    with watching(served, tmp_path, "--workspace", slug):
        eventually(lambda: "scout" in items(served, slug))
        write(tmp_path, agent("scout", "Edited") | skill("pdf"))
        eventually(lambda: "pdf" in (now := items(served, slug)) and "Edited" in now["scout"], 30)
        (tmp_path / ".claude/agents/scout.md").unlink()
        eventually(lambda: list(items(served, slug)) == ["pdf"], 30)


def test_serve_watches_a_folder_and_a_watcher_outlasts_the_server(tmp_path):
    write(tmp_path / "own", agent("scout"))
    write(tmp_path / "far", skill("pdf"))
    with Server(tmp_path / "data", "--watch", tmp_path / "own") as server, watching(server, tmp_path / "far"):
        eventually(lambda: list(items(server)) == ["pdf", "scout"])
        assert server.stop() == 0
        write(tmp_path / "far", skill("pdf", "Edited meanwhile"))
        server.start()
        eventually(lambda: "meanwhile" in items(server)["pdf"], 30)
        write(tmp_path / "own", agent("scout", "Edited"))
        eventually(lambda: "Edited" in items(server)["scout"], 30)


def test_a_watcher_with_a_wrong_workspace_says_so_and_ends(served, tmp_path):
    write(tmp_path, agent("scout"))
    done = nightdesk(
        "sync", tmp_path, "--watch", "--workspace", "nope", env={"NIGHTDESK_DATA_DIR": served.data_dir}
    )

    assert (done.returncode, b"`nope` not found" in done.stderr) == (1, True)


def test_a_secret_pasted_between_two_scans_of_a_watcher_is_redacted(tmp_path):
    folder = FolderSync(None, tmp_path)
    for body in "Nothing yet", f"Use {KEY}", f"Use {KEY}":
        write(tmp_path, agent("scout", body) | skill("pdf"))
        assert folder.read() == scan(tmp_path)
    assert KEY not in str(folder.read())
