"""`nightdesk run` and `nightdesk import`, on what Claude Code and Codex print."""

import json
import os

import pytest

from tests.support.commands import nightdesk, output_of, runs_of
from tests.support.runtimes import CLAUDE, assistant, codex, lines, result
from tests.support.server import eventually


@pytest.fixture
def command(served, agent_name):
    def call(name, *arguments, **options):
        return nightdesk(
            name, "--agent", agent_name, *arguments, env={"NIGHTDESK_DATA_DIR": served.data_dir}, **options
        )

    return call


def test_a_wrapped_claude_becomes_steps_and_signals_and_its_answer_is_the_report(served, agent_name, command):
    printed = b"Starting\n" + lines(CLAUDE)
    assert command("run", "--", "cat", input=printed).stdout == printed
    [run] = runs_of(served, agent_name)
    assert (run["status"], run["inputTokens"], run["costUsd"], output_of(run)) == (
        "SUCCEEDED",
        3000,
        0.25,
        "Starting\n",
    )
    query = "query($id: ID!) { run(id: $id) { reports { content summary } } }"
    [report] = eventually(lambda: served.graphql(query, id=run["id"])["run"]["reports"])
    assert "**flaky**" in report["content"] and report["summary"] == "Two tests were flaky; both are fixed."
    counts = served.graphql('{ workspace(slug: "default") { health { signals { uses denials } } } }')
    assert all(counts["workspace"]["health"]["signals"].values())


def test_output_that_ends_before_its_result_is_no_success_whatever_the_exit_code(served, agent_name, command):
    assert command("run", "--", "cat", input=lines(CLAUDE[:-1])).returncode == 0
    assert [(run["status"], run["error"]) for run in runs_of(served, agent_name)] == [
        ("STOPPED", "Its output ends before its result.")
    ]


def test_an_error_under_a_success_fails_the_run_and_leaves_the_exit_code_alone(served, agent_name, command):
    assert (
        command(
            "run", "--", "cat", input=json.dumps(result(is_error=True, result="Overloaded")).encode()
        ).returncode
        == 0
    )
    assert [(run["status"], run["error"]) for run in runs_of(served, agent_name)] == [
        ("FAILED", "Overloaded")
    ]


def test_a_resumed_codex_thread_counts_only_its_own_tokens_at_its_models_price(served, agent_name, command):
    for scale in (1, 3):
        command("run", "--", "sh", "-c", "cat", "codex", "--model=gpt-4o", input=lines(codex(scale)))
    usage = [(run["inputTokens"], run["costUsd"]) for run in runs_of(served, agent_name)]
    assert usage == [(2000, pytest.approx(0.005)), (1000, pytest.approx(0.0025))]


def test_a_saved_file_is_imported_once_in_whatever_encoding_it_was_saved(
    served, agent_name, command, tmp_path
):
    file = tmp_path / "claude-execution-output.json"
    file.write_text(json.dumps(CLAUDE, indent=2), "utf-16", newline="\r\n")
    url = command("import", file).stdout
    assert command("import", file).stdout == url
    file.write_text(json.dumps(CLAUDE, indent=2), "utf-8-sig")
    os.utime(file, (1.7e9, 1.7e9))
    again = command("import", file)
    assert again.returncode == 0 and b"imported before" in again.stderr
    [run] = runs_of(served, agent_name)
    assert run["id"] in url.decode() and (run["durationMs"], len(run["steps"]["nodes"])) == (42_000, 6)


def test_a_long_output_that_ends_early_is_imported_whole_as_a_stopped_run(served, agent_name, command):
    events = [assistant(f"m{number}", {"type": "text", "text": "Thinking."}) for number in range(700)]
    assert command("import", "-", input=lines(events)).returncode == 0
    [run] = runs_of(served, agent_name)
    assert (run["status"], run["inputTokens"], run["durationMs"], run["costUsd"]) == (
        "STOPPED",
        700 * 910,
        None,
        None,
    )


def test_a_file_of_another_kind_is_refused_with_the_kinds_that_are_read(
    served, agent_name, command, tmp_path
):
    refused = command("import", "-", input=b'{"hello": "world"}')
    assert refused.returncode == 1 and b"codex exec --json" in refused.stderr
    assert b"Cannot read" in command("import", tmp_path / "gone").stderr
    assert runs_of(served, agent_name) == []
