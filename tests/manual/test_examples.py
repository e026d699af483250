"""The manual's examples, run as they are written against a real server."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from tests.definitions.folders import write
from tests.manual.pages import PAGES, blocks
from tests.support.runtimes import CLAUDE, codex, lines
from tests.support.server import environment

NOT_RUN = {
    "a synopsis": r"\[--",
    "it needs Docker, or a server that is not ours": r"docker |example\.com|claude mcp|Webhook\(",
    "it runs until it is stopped": r"nightdesk serve|--watch",
    "it installs, builds or runs tests": r"\bpip |\buv (?!run nightdesk)|python -m ",
    "test_recipes.py runs it, and reads its run": r"OTEL_|OTLP|morning-digest|--json '",
}
EXAMPLES = [
    pytest.param(program, block, id=f"{page} {language} {number}")
    for page in PAGES
    for language, program in (("sh", ["sh", "-ec"]), ("python", [sys.executable, "-c"]))
    for number, block in enumerate(blocks(page, language), 1)
    if not any(re.search(pattern, block) for pattern in NOT_RUN.values())
]
BENCHMARK = {"run_summary": {"with_skill": {"pass_rate": {"mean": 0.9}}}}
PLAIN_FILES = ["notes.md", "findings.md", "task.md", "weekly.pdf", "chart.png", "data.csv", "error.log"]
FILES = dict.fromkeys([*PLAIN_FILES, "AGENTS.md"], "All is well.\n") | {
    "claude.jsonl": lines(CLAUDE).decode(),
    "codex.jsonl": lines(codex()).decode(),
    "claude-execution-output.json": json.dumps(CLAUDE),
    "results.json": json.dumps({"results": {"version": 3, "stats": {"successes": 3, "failures": 1}}}),
    "pdf-workspace/iteration-2/benchmark.json": json.dumps(BENCHMARK),
}
# The user's own scripts, and stand-ins for the runtimes, which no test may call.
PROGRAMS = {
    "backup.sh": "echo Done",
    "audit.sh": "echo Clean",
    "claude": "cat claude.jsonl",
    "codex": "cat codex.jsonl",
}


@pytest.mark.parametrize(("program", "example"), EXAMPLES)
def test_an_example_works(served, tmp_path, program, example):
    write(tmp_path, FILES | {name: f"#!/bin/sh\n{line}\n" for name, line in PROGRAMS.items()})
    for name in PROGRAMS:
        (tmp_path / name).chmod(0o755)
    served.graphql('mutation { runStart(input: {agent: "triage"}) { token } }')
    env = environment(
        PATH=os.pathsep.join([str(tmp_path), str(Path(sys.executable).parent), os.environ["PATH"]]),
        NIGHTDESK_DATA_DIR=served.data_dir,
        NIGHTDESK_URL=served.url,
        NIGHTDESK_TOKEN=served.token,
        WORKSPACE_ID=served.graphql('{ workspace(slug: "default") { id } }')["workspace"]["id"],
    )
    command = [*program, example.replace("uv run nightdesk", "nightdesk")]
    done = subprocess.run(
        command, cwd=tmp_path, env=env, input="", capture_output=True, text=True, timeout=240
    )
    assert done.returncode == 0, done.stderr
    # Neither curl nor the wrapper fails when the server says no.
    assert not re.search(r'"errors"|"userErrors": ?\[\{|not recorded', done.stdout + done.stderr)
