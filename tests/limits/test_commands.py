"""The commands that read users' files and output, each under a cap on memory and on processor time."""

import json
import resource

import pytest

from nightdesk.client.readers.sifting import Sifter
from tests.definitions.folders import write
from tests.limits.conftest import MOST_MEMORY
from tests.limits.table import figure, limit
from tests.support.commands import nightdesk
from tests.support.definitions import agent
from tests.support.runtimes import codex, item, lines, result

MOST_SECONDS = 60


def _cap():
    resource.setrlimit(resource.RLIMIT_DATA, (MOST_MEMORY, MOST_MEMORY))
    resource.setrlimit(resource.RLIMIT_CPU, (MOST_SECONDS, MOST_SECONDS))


def scanned(folder):
    return json.loads(nightdesk("scan", folder, "--json", env={}, preexec_fn=_cap).stdout)


def skipped_in(scan):
    return [each["reason"] for each in scan["skipped"]]


@limit("A definition's file")
def test_a_files_size(tmp_path, most):
    for name, size in {"at": most, "past": most + 1}.items():
        write(tmp_path, {path: text.ljust(size) for path, text in agent(name).items()})
    assert [each["status"] == "unchecked" for each in scanned(tmp_path)["items"]] == [False, True]


@limit("The nesting of YAML")
def test_nesting(tmp_path, most):
    for depth in most, most + 2, 100_000:
        lists = "[" * (depth - 1) + "1" + "]" * (depth - 1)
        files = {
            **agent("deep", extra=lists),
            ".claude/settings.json": f'{{"extra": {lists}}}',
            ".codex/agents/deep.toml": f"extra = {lists}\n",
        }
        write(tmp_path, files)
        assert json.dumps(scanned(tmp_path)).count(f"more than {most} levels") == (3 if depth > most else 0)


@limit("What YAML's aliases")
def test_aliases_that_would_expand_to_terabytes(tmp_path, most):
    levels = {f"l{n}": f"&l{n} [{f'*l{n - 1}, ' * 10}]" for n in range(1, 13)}
    write(tmp_path, agent("laughs", l0="&l0 ha", **levels))
    assert f"expand to more than {most >> 20} MiB" in json.dumps(scanned(tmp_path))


@limit("The depth of folders")
def test_deep_folders(tmp_path, most):
    write(tmp_path, {"d/" * depth + "AGENTS.md": f"Be brief, {depth}." for depth in (most, most + 1)})
    scan = scanned(tmp_path)
    assert (len(scan["items"]), skipped_in(scan)) == (1, [f"more than {most} folders deep"])


@limit("Files reached through links")
def test_links_that_multiply_files(tmp_path, most):
    write(tmp_path, {f"notes/{n}.rules": "" for n in range(1000)})
    for n in range(most // 500):
        (tmp_path / f"link{n}").symlink_to("notes")
    assert set(skipped_in(scanned(tmp_path))) == {f"links already lead to {most:,} files"}


@pytest.fixture
def run_of(cast, tmp_path):
    """The run of a command that prints some bytes."""

    async def run(printed, selection="steps { nodes { name output } }"):
        (tmp_path / "printed").write_bytes(printed)
        env = {
            "NIGHTDESK_URL": cast.agent.url,
            "NIGHTDESK_TOKEN": cast.agent.token,
            "NIGHTDESK_DATA_DIR": tmp_path,
        }
        assert nightdesk("run", "cat", tmp_path / "printed", env=env, preexec_fn=_cap).returncode == 0
        # On a busy machine, the wrapper leaves the rest to the spool.
        assert nightdesk("flush", env=env, preexec_fn=_cap).returncode == 0
        return (await cast.workspace(f"runs(first: 1) {{ nodes {{ {selection} }} }}"))["nodes"][0]

    return run


HEAD, TAIL = figure("The start of each stream"), figure("The end of each stream")


async def test_the_output_that_a_run_keeps(run_of):
    run = await run_of((b"<" * 63 + b"\n") * 50_000 + (b">" * 63 + b"\n") * 50_000)
    kept = "".join(step["output"] for step in run["steps"]["nodes"])
    assert (kept.count("<\n") * 64, kept.count(">\n") * 64) == (HEAD, pytest.approx(TAIL, abs=64))


@limit("The input or output of such a step")
async def test_a_runtimes_long_step(run_of, most):
    said = [
        item("completed", str(n), "reasoning", text="-" * length) for n, length in enumerate([most, 9 * most])
    ]
    run = await run_of(lines([codex()[0], *said, codex()[-1]]))
    whole, cut = (step["output"] for step in run["steps"]["nodes"])
    assert whole == "-" * most and 0.9 * most < len(cut) <= most


@limit("One JSON document")
async def test_a_document_too_large_to_hold(run_of, most):
    for padding, answer in (most - 1000, "Done."), (most + 2**21, None):
        assert await run_of(lines([result(result="Done.", padding="-" * padding)]), "result") == {
            "result": answer
        }


@limit("Steps read from Claude Code or Codex")
def test_a_runtimes_endless_steps(most):
    """Without the server, for which so many steps are many seconds' work."""
    sifter = Sifter(lambda _: None)
    sifter.write(lines([codex()[0], *[{"type": "error", "message": "Again."}] * (most + 1)]))
    assert len(sifter.reader.take_steps()) == most
