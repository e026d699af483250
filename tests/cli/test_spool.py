import shlex
import signal
import subprocess
import sys

import pytest

from tests.support.commands import nightdesk, output_of, runs_of
from tests.support.server import NIGHTDESK, environment


@pytest.fixture
def online(served, tmp_path):
    return {"NIGHTDESK_URL": served.url, "NIGHTDESK_TOKEN": served.token, "NIGHTDESK_DATA_DIR": tmp_path}


@pytest.fixture
def offline(online, closed_url):
    return online | {"NIGHTDESK_URL": closed_url}


def test_a_run_with_the_server_down_is_kept_privately_and_goes_out_with_the_next(
    served, agent_name, online, offline, tmp_path
):
    done = nightdesk("run", "--agent", agent_name, "sh", "-c", "env; exit 2", env=offline)
    assert done.returncode == 2
    assert b"NIGHTDESK_TOKEN" not in done.stdout
    [spooled] = (tmp_path / "spool").iterdir()
    assert (spooled.stat().st_mode & 0o777, spooled.parent.stat().st_mode & 0o777) == (0o600, 0o700)
    assert served.token not in spooled.read_text()

    assert nightdesk("run", "--agent", agent_name, "true", env=online).stderr == b""
    later, earlier = runs_of(served, agent_name)
    assert (later["status"], earlier["status"], earlier["exitCode"]) == ("SUCCEEDED", "FAILED", 2)
    assert "TRACEPARENT=" in output_of(earlier)
    assert not spooled.exists()


def test_a_spooled_run_counts_once_however_often_it_is_delivered(
    served, agent_name, online, offline, tmp_path
):
    nightdesk("run", "--agent", agent_name, "sh", "-c", "echo one; sleep 1.5; echo two", env=offline)
    [spooled] = (tmp_path / "spool").iterdir()
    content = spooled.read_bytes()
    flushes = [subprocess.Popen([*NIGHTDESK, "flush"], env=environment(**online)) for _ in range(3)]
    assert [flush.wait(60) for flush in flushes] == [0, 0, 0]
    spooled.write_bytes(content)
    assert nightdesk("flush", env=online).stdout == b"Runs delivered: 1\n"
    [run] = runs_of(served, agent_name)
    assert output_of(run) == "one\ntwo\n"


def test_a_frozen_server_does_not_hold_the_command_and_gets_the_run_once(served, agent_name, online):
    served.process.send_signal(signal.SIGSTOP)
    try:
        done = nightdesk("run", "--agent", agent_name, "echo", "ran", env=online)
    finally:
        served.process.send_signal(signal.SIGCONT)
    assert (done.returncode, done.stdout) == (0, b"ran\n")
    assert b"did not answer in time" in done.stderr
    nightdesk("flush", env=online)
    [run] = runs_of(served, agent_name)
    assert (run["status"], output_of(run)) == ("SUCCEEDED", "ran\n")


def test_a_run_waits_for_the_token_that_made_it(served, agent_name, online, offline):
    nightdesk("run", "--agent", agent_name, "true", env=offline | {"NIGHTDESK_TOKEN": "nd_api_" + "x" * 40})
    assert b"wait for another token: 1" in nightdesk("flush", env=online).stdout
    assert runs_of(served, agent_name) == []
    nightdesk("flush", "--all", env=online)
    assert len(runs_of(served, agent_name)) == 1


def test_a_spooled_run_that_is_refused_is_set_aside_and_holds_up_no_other(
    agent_name, online, offline, tmp_path
):
    nightdesk("run", "--agent", agent_name, "--workspace", "nowhere", "true", env=offline)
    nightdesk("run", "--agent", agent_name, "true", env=offline)
    done = nightdesk("flush", env=online)
    assert done.stdout == b"Runs delivered: 1\n"
    assert b"`nowhere` not found" in done.stderr
    assert [path.suffix for path in (tmp_path / "spool").iterdir()] == [".refused"]


def test_a_command_whose_run_has_no_token_does_not_fall_back_on_the_admins(served, agent_name, offline):
    program = f"from nightdesk.client import Client; Client(data_dir={str(served.data_dir)!r})"
    inner = shlex.join([sys.executable, "-c", program])
    done = nightdesk("run", "--agent", agent_name, "sh", "-c", f"unset NIGHTDESK_URL; {inner}", env=offline)
    assert done.returncode == 1
    assert b"This run has no token" in done.stderr


def test_what_a_command_reports_with_the_server_down_goes_out_with_its_run(
    served, agent_name, online, offline, tmp_path
):
    script = f"""
        nightdesk() {{ {shlex.join(NIGHTDESK)} "$@"; }}
        echo 1,2 > figures.csv; echo log > night.log
        nightdesk run -- {shlex.join(NIGHTDESK)} report figures.csv --attach night.log --status ok
        nightdesk issue "The disk is full"
        echo Text | nightdesk report - --summary {"x" * 501}
        rm figures.csv night.log
    """
    done = nightdesk("run", "--agent", agent_name, "sh", "-ec", script, env=offline, cwd=tmp_path)
    assert (done.returncode, done.stderr.count(b"goes out later")) == (0, 3)

    assert nightdesk("flush", env=online).stdout == b"Runs delivered: 1\n"
    [run] = runs_of(served, agent_name)
    assert run["reports"] == [{"title": "figures", "status": "OK", "automatic": False}]
    assert run["issues"] == [{"summary": "The disk is full"}]
    query = "query($id: ID!) { run(id: $id) { reports { content attachments { title } } } }"
    [report] = served.graphql(query, id=run["id"])["run"]["reports"]
    assert report == {"content": "1,2\n", "attachments": [{"title": "night.log"}]}
    [finding], [refused] = run["findings"], (tmp_path / "spool").glob("*/*")
    assert f"{refused} was refused: summary must be at most 500" in finding["description"]


def test_a_report_that_loses_the_server_in_mid_run_is_sent_by_the_wrapper(
    served, agent_name, online, closed_url, tmp_path
):
    inner = ["env", f"NIGHTDESK_URL={closed_url}", *NIGHTDESK, "report", "-"]
    done = nightdesk("run", "--agent", agent_name, *inner, env=online, input=b"# Late")
    assert (done.returncode, b"goes out later" in done.stderr) == (0, True)
    nightdesk("flush", env=online)
    [run] = runs_of(served, agent_name)
    assert [report["title"] for report in run["reports"]] == ["Late"]
    assert list((tmp_path / "spool").iterdir()) == []
