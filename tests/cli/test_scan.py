import json
import subprocess
import sys

import pytest
from typer.testing import CliRunner

from nightdesk.cli.commands import app
from tests.definitions.folders import EVERY_FORMAT, TOKEN, markdown, named, write

AGENT = ".claude/agents/porter.md"


@pytest.fixture
def run(tmp_path):
    return lambda files, *options: CliRunner().invoke(app, ["scan", str(write(tmp_path, files)), *options])


def test_a_sound_folder_gets_a_table_and_exit_code_0(run):
    result = run({AGENT: named("porter"), "CLAUDE.local.md": "Mine", "node_modules/a.md": ""})
    assert result.exit_code == 0
    assert result.stdout == (
        "KIND   NAME             TOOL         STATUS  FILE\n"
        "agent  porter           claude-code  ok      .claude/agents/porter.md\n"
        "rule   CLAUDE.local.md  claude-code  ok      CLAUDE.local.md (personal)\n"
        "\n"
        "Skipped, dependencies or a copy of the project: node_modules\n"
        "\n"
        "1 agent, 1 rule\n"
        "0 problems, 0 warnings, 0 notes\n"
    )


def test_a_problem_gives_its_place_and_exit_code_1(run):
    result = run({AGENT: markdown("name: porter", "description:")})
    assert result.exit_code == 1
    assert f"{AGENT}:3: problem: `description` is empty\n" in result.stdout


def test_a_broken_manifest_fails_too(run):
    assert run({".claude-plugin/plugin.json": "{"}, "--json").exit_code == 1


def test_warnings_do_not_fail_and_notes_wait_for_verbose(run):
    files = {AGENT: named("Porter"), ".cursorrules": "Rule"}
    result = run(files)
    assert (result.exit_code, ": warning: " in result.stdout, ": note: " in result.stdout) == (0, True, False)
    assert ".cursorrules:1: note: " in run(files, "--verbose").stdout


@pytest.mark.parametrize(("name", "reason"), [("typo", "No such file"), ("a.md", "Not a directory")])
def test_a_mistyped_folder_is_an_error_with_exit_code_2(tmp_path, name, reason):
    result = CliRunner().invoke(app, ["scan", str(write(tmp_path, {"a.md": ""}) / name), "--json"])
    assert (result.exit_code, result.stdout) == (2, "")
    assert f"{name}: {reason}" in result.stderr


def test_an_empty_result_points_to_loose_mode(run):
    files = {"team/a.md": named("a")}
    assert "--loose" in run(files).stdout
    assert "1 agent\n" in run(files, "--loose").stdout
    assert "No definitions found" in run(files, "--loose", "--exclude", "team").stdout


def test_json_holds_the_whole_redacted_result(run):
    output = run(EVERY_FORMAT | {AGENT: named("porter", body=TOKEN)}, "--json").stdout
    result = json.loads(output)
    (agent,) = (item for item in result["items"] if item["key"] == AGENT)
    assert (agent["kind"], agent["status"], agent["findings"][0]["line"]) == ("agent", "fragile", 5)
    assert result["secrets"] == ["DB_KEY", "MODEL_KEY"]
    assert TOKEN not in output


@pytest.mark.parametrize("options", [["--verbose"], ["--json"]])
def test_file_text_cannot_drive_the_terminal(run, options):
    name = '"a\\e]0;b\\a\\r\\x9b\\u202e\\nforged"'
    files = {".claude/agents/\x1b[2J\x07.md": named(name, f"skills: [{name}]"), "\x1b[H/node_modules/a": ""}
    output = run(files, *options).stdout
    assert "forged" in output
    assert "\nforged" not in output
    assert output.replace("\n", "").isprintable()


def test_a_name_that_the_output_cannot_encode_is_escaped(tmp_path):
    result = CliRunner(charset="cp1252").invoke(app, ["scan", str(write(tmp_path, {AGENT: named("門")}))])
    assert (result.exit_code, "\\u9580" in result.stdout) == (0, True)


def test_other_commands_do_not_pay_for_the_scanner():
    code = "import sys, nightdesk.cli; sys.exit('nightdesk.definitions' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
