from tests.cli.test_sync import watching
from tests.definitions.folders import write
from tests.support.caller import mutation_of
from tests.support.commands import nightdesk
from tests.support.definitions import agent
from tests.support.server import Server, eventually

ITEMS = '{ workspace(slug: "default") { healthItems { nodes { id name version content } } } }'


def mutate(server, name, **values):
    document, variables = mutation_of(name, "edit { id }", values)
    return server.graphql(document, **variables)[name]["edit"]["id"]


def item(server, name):
    return next(
        (each for each in server.graphql(ITEMS)["workspace"]["healthItems"]["nodes"] if each["name"] == name),
        None,
    )


def approve(server, name, old, new):
    found = eventually(lambda: item(server, name))
    content = found["content"].replace(old, new)
    edit_id = mutate(server, "editPropose", itemId=found["id"], baseVersion=found["version"], content=content)
    return mutate(server, "editApprove", id=edit_id)


def test_a_watcher_writes_an_approved_edit_syncs_it_and_undoes_it(served, tmp_path):
    [(path, text)] = agent("pilot").items()
    write(tmp_path, {path: text})
    with watching(served, tmp_path, "--apply"):
        edit_id = approve(served, "pilot", "the work", "it well")
        eventually(lambda: "it well" in item(served, "pilot")["content"])
        assert (tmp_path / path).read_text() == text.replace("the work", "it well")
        mutate(served, "editUndo", id=edit_id)
        eventually(lambda: (tmp_path / path).read_text() == text)


def test_one_sync_writes_nothing_unasked_and_rights_only_with_the_further_flag(served, tmp_path):
    [(path, text)] = agent("mate", tools="Read").items()
    write(tmp_path, {path: text})

    def sync(*flags):
        done = nightdesk("sync", tmp_path, *flags, env={"NIGHTDESK_DATA_DIR": served.data_dir})
        assert done.returncode == 0
        return (done.stdout + done.stderr).decode()

    sync()
    approve(served, "mate", "Read", "Read, Bash")
    assert "edit" not in sync().replace(str(tmp_path), "")
    assert "it changes the field `tools`, which takes --apply-privileged" in sync("--apply")
    assert (tmp_path / path).read_text() == text
    assert f"Wrote an edit to {path}" in sync("--apply-privileged")
    assert "Read, Bash" in item(served, "mate")["content"]


def test_serve_refuses_to_apply_with_no_folder(tmp_path):
    done = nightdesk("serve", "--apply", "--data-dir", tmp_path, env={})
    assert (done.returncode, b"--watch DIR" in done.stderr) == (1, True)


def test_serve_writes_approved_edits_to_the_folder_that_it_watches(tmp_path):
    [(path, text)] = agent("pilot").items()
    write(tmp_path / "repo", {path: text})
    with Server(tmp_path / "data", "--watch", tmp_path / "repo", "--apply") as server:
        approve(server, "pilot", "the work", "it well")
        eventually(lambda: "it well" in (tmp_path / "repo" / path).read_text())
