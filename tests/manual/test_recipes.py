"""The recipes in docs/runs.md, as they are written there."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.commands import runs_of
from tests.support.server import environment

PAGE = (Path(__file__).parents[2] / "docs/runs.md").read_text()


def blocks(heading):
    section = PAGE.partition(f"### {heading}\n")[2].partition("\n##")[0]
    return dict(re.findall(r"```(\w+)\n(.*?)```", section, re.DOTALL))


def test_the_cron_recipe_works_in_crons_environment(served, tmp_path):
    job = tmp_path / "run.sh"
    job.write_text("#!/bin/sh\necho '# Café' | nightdesk report -\n")
    job.chmod(0o755)
    line = blocks("cron")["crontab"].split(maxsplit=5)[5].replace("digest --", "cron-job --")
    line = line.replace("/usr/local/bin", str(Path(sys.executable).parent)).replace(
        "/srv/digest", str(tmp_path)
    )
    env = {
        "HOME": tmp_path,
        "PATH": "/usr/bin:/bin",
        "NIGHTDESK_URL": served.url,
        "NIGHTDESK_TOKEN": served.token,
    }
    subprocess.run(line, shell=True, env=env, stdin=subprocess.DEVNULL, check=True, timeout=120)
    [run] = runs_of(served, "cron-job")
    assert [report["title"] for report in run["reports"]] == ["Café"]


@pytest.mark.parametrize(
    ("heading", "agent"), [("OpenTelemetry", "forecaster"), ("Python", "digest"), ("curl", "archiver")]
)
def test_a_recipe_records_a_run(served, heading, agent):
    recipe = blocks(heading)
    script = recipe.get("sh", "") + ('"$0" -c "$1"' if "python" in recipe else "")
    quiet = {"PYDANTIC_AI_NO_BANNER": 1, "PYDANTIC_AI_NO_VERSION_CHECK": 1}
    env = environment(NIGHTDESK_URL=served.url, NIGHTDESK_TOKEN=served.token, **quiet)
    subprocess.run(
        ["sh", "-ec", script, sys.executable, recipe.get("python", "")], env=env, check=True, timeout=180
    )
    assert [run["status"] for run in runs_of(served, agent)] == ["SUCCEEDED"]
