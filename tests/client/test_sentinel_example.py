import subprocess
import sys
from pathlib import Path

from tests.support.commands import report_at
from tests.support.server import environment

SCRIPT = Path(__file__).parents[2] / "docs/examples/sentinel/scripts/check.py"


def test_the_sentinel_example_submits_a_standup_for_the_urls_that_it_is_given(served, agent_name, closed_url):
    def check(*arguments):
        env = environment(NIGHTDESK_URL=served.url, NIGHTDESK_TOKEN=served.token, no_proxy="*")
        command = [sys.executable, SCRIPT, "--agent", agent_name, "--slow", "60000", *arguments]
        done = subprocess.run(command, env=env, capture_output=True, text=True, timeout=120)
        return done.returncode, report_at(served, done.stdout)

    code, report = check(f"{served.url}/healthz")
    assert (code, report["type"], report["status"]) == (0, "STANDUP", "OK")
    assert check(f"{served.url}/healthz", "--slow", "-1")[1]["status"] == "WARNING"

    code, report = check(f"{served.url}/healthz", f"{served.url}/files/none", closed_url)
    assert (code, report["status"]) == (1, "CRITICAL")
    assert (report["metrics"]["services_checked"], report["metrics"]["errors_found"]) == (3, 2)
    assert report["content"].startswith("1 of 3 services answer.")
