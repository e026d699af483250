import os
import pty
import re
import shlex
import signal
import subprocess
import sys
from contextlib import contextmanager

import psutil
import pytest

from tests.support.commands import nightdesk, output_of, runs_of
from tests.support.server import NIGHTDESK, environment, eventually, is_alive

GITHUB_TOKEN = "ghp_" + "a1B2c3D4e5F6" * 3


@pytest.fixture
def local(served):
    return {"NIGHTDESK_DATA_DIR": served.data_dir}


@pytest.fixture
def wrap(local, agent_name):
    def run(script, *options, env=local, **popen):
        return nightdesk("run", "--agent", agent_name, *options, "--", "sh", "-c", script, env=env, **popen)

    return run


@pytest.fixture
def under_way(local, agent_name):
    @contextmanager
    def start(script, **popen):
        command = [*NIGHTDESK, "run", "--agent", agent_name, "sh", "-c", script]
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE} | popen
        with subprocess.Popen(command, env=environment(**local), start_new_session=True, **pipes) as wrapper:
            yield wrapper

    return start


@pytest.fixture
def the_run(served, agent_name):
    def fetch():
        [run] = runs_of(served, agent_name)
        return run

    return fetch


def test_streams_and_exit_code_pass_through_and_are_recorded(wrap, the_run):
    done = wrap("cat; echo oops >&2; exit 3", "--workflow", "nightly", "--worker", "w1", input=b"fed in\n")
    assert (done.returncode, done.stdout, done.stderr) == (3, b"fed in\n", b"oops\n")
    run = the_run()
    assert (run["status"], run["exitCode"], run["workflow"], run["worker"]) == ("FAILED", 3, "nightly", "w1")
    assert (output_of(run), output_of(run, "stderr")) == ("fed in\n", "oops\n")
    assert run["costUsd"] is None
    [report] = eventually(lambda: the_run()["reports"])
    assert (report["status"], report["automatic"]) == ("CRITICAL", True)


def test_streams_that_share_a_file_keep_their_order(wrap):
    done = wrap("for n in 1 2 3; do echo out $n; echo err $n >&2; done", stderr=subprocess.STDOUT)
    assert done.stdout == b"out 1\nerr 1\nout 2\nerr 2\nout 3\nerr 3\n"


def test_odd_bytes_pass_unchanged_and_a_credential_is_not_stored(wrap, the_run):
    done = wrap(rf"printf 'a\000b\377 {GITHUB_TOKEN}'")
    assert done.stdout == b"a\x00b\xff " + GITHUB_TOKEN.encode()
    run = the_run()
    assert run["status"] == "SUCCEEDED"
    assert output_of(run).startswith("a\ufffdb\\xff [redacted:")
    assert GITHUB_TOKEN not in str(run)


def test_huge_output_passes_whole_and_keeps_its_head_and_tail(wrap, the_run):
    assert wrap("seq 3000000").stdout.count(b"\n") == 3_000_000
    head, tail = re.split(r"\[[\d,]+ bytes of output left out\]\n", output_of(the_run()))
    head, tail = ([int(line) for line in part.splitlines()] for part in (head, tail))
    assert head == list(range(1, len(head) + 1))
    assert tail == list(range(3_000_001 - len(tail), 3_000_001))
    assert min(len(head), len(tail)) > 30_000


def test_a_very_long_command_line_is_still_recorded(wrap, the_run):
    assert wrap("true " + "word " * 5000).stderr == b""
    assert the_run()["command"].endswith("word …")


@pytest.mark.parametrize(("program", "code"), [("no-such-program", 127), ("/dev/null", 126)])
def test_a_command_that_cannot_start_is_a_failed_run(local, agent_name, the_run, program, code):
    done = nightdesk("run", "--agent", agent_name, "--", program, env=local)
    assert done.returncode == code
    assert program in done.stderr.decode()
    run = the_run()
    assert (run["status"], run["exitCode"]) == ("FAILED", code)
    assert program in run["error"]


def test_output_shows_while_the_command_runs_and_is_not_repeated(under_way, the_run):
    with under_way("echo early; read line; echo late") as wrapper:
        wrapper.stdout.readline()
        eventually(lambda: output_of(the_run()) == "early\n")
        assert the_run()["status"] == "RUNNING"
        wrapper.communicate(b"\n")
    assert output_of(the_run()) == "early\nlate\n"


@pytest.mark.parametrize("sent", [signal.SIGTERM, signal.SIGHUP])
def test_a_signal_reaches_all_that_the_command_started_and_the_run_is_stopped(under_way, the_run, sent):
    with under_way(
        "sleep 600 & echo $!; wait", preexec_fn=lambda: signal.signal(sent, signal.SIG_DFL)
    ) as wrapper:
        grandchild = psutil.Process(int(wrapper.stdout.readline()))
        wrapper.send_signal(sent)
    assert wrapper.returncode == 128 + sent
    assert the_run()["status"] == "STOPPED"
    eventually(lambda: not is_alive(grandchild))


def test_a_crash_is_a_failure_and_not_a_stop(wrap, the_run):
    assert wrap("kill -KILL $$").returncode == 137
    assert the_run()["status"] == "FAILED"


def test_a_command_that_is_out_of_time_is_ended(wrap, the_run):
    done = wrap("sleep 600", "--timeout", "0.2")
    assert (done.returncode, done.stderr) == (124, b"nightdesk: Timed out after 0.2 s\n")
    assert the_run()["status"] == "TIMED_OUT"


def test_a_timeout_that_is_no_time_is_refused_before_anything_runs(wrap):
    done = wrap("echo ran", "--timeout", "soon")
    assert (done.returncode, done.stdout) == (2, b"")
    assert b"--timeout" in done.stderr


def test_a_process_left_in_the_background_is_neither_waited_for_nor_cut_off(under_way, the_run):
    with under_way("exec 3<&0; (read line <&3; echo later) & echo now") as wrapper:
        assert wrapper.wait(60) == 0
        assert wrapper.communicate(b"\n")[0] == b"now\nlater\n"
    assert output_of(the_run()) == "now\n"


def test_a_reader_that_leaves_ends_the_command_as_a_pipe_would(under_way):
    with under_way("exec yes") as wrapper:
        wrapper.stdout.readline()
        wrapper.stdout.close()
        assert wrapper.wait(60) == 128 + signal.SIGPIPE


def test_closed_streams_do_not_keep_a_run_from_being_recorded(local, agent_name, the_run):
    wrapper = shlex.join([*NIGHTDESK, "run", "--agent", agent_name, "echo", "unseen"])
    subprocess.run(f"{wrapper} <&- >&- 2>&-", shell=True, env=environment(**local), check=True)
    assert output_of(the_run()) == "unseen\n"


def test_on_a_terminal_the_command_reads_it_and_ctrl_c_stops_the_run(local, agent_name, the_run):
    keyboard, terminal = pty.openpty()

    def sit_at_the_terminal():
        os.login_tty(terminal)
        signal.signal(signal.SIGINT, signal.SIG_DFL)

    command = [
        *NIGHTDESK,
        "run",
        "--agent",
        agent_name,
        "sh",
        "-c",
        "read name; echo hello $name; exec sleep 600",
    ]
    with (
        subprocess.Popen(command, env=environment(**local), preexec_fn=sit_at_the_terminal) as wrapper,
        os.fdopen(keyboard, "r+b", buffering=0) as screen,
    ):
        os.close(terminal)
        screen.write(b"you\n")
        assert any(b"hello you" in line for line in screen)
        screen.write(b"\x03")
        assert wrapper.wait(60) == 130
    assert the_run()["status"] == "STOPPED"


def test_the_command_gets_its_runs_token_and_never_the_callers(served, wrap, the_run):
    caller = {"NIGHTDESK_URL": served.url, "NIGHTDESK_TOKEN": served.token, "COPY": f"Bearer {served.token}"}
    printed = wrap("env", env=caller).stdout.decode()
    seen = dict(line.partition("=")[::2] for line in printed.splitlines())
    run = the_run()
    assert served.token not in printed
    assert (seen["NIGHTDESK_URL"], seen["NIGHTDESK_RUN_ID"]) == (served.url, run["id"])
    assert re.fullmatch(f"00-{run['traceId']}-[0-9a-f]{{16}}-01", seen["TRACEPARENT"])
    assert seen["NIGHTDESK_TOKEN"].startswith("nd_run_")


def test_commands_and_clients_inside_a_run_join_it_and_leave_it_open(under_way, the_run):
    inner = shlex.join(NIGHTDESK)
    program = "from nightdesk.client import Client\nwith Client().run() as run: run.finding('from Python')"
    script = (
        f"{inner} run --agent other -- {shlex.join([sys.executable, '-c', program])} && "
        f"echo '# Own words' | {inner} report - >/dev/null && {inner} issue Stuck && read line"
    )
    with under_way(script) as wrapper:
        assert wrapper.stdout.readline().startswith(b"iss_")
        assert the_run()["status"] == "RUNNING"
        wrapper.communicate(b"\n")
    run = the_run()
    assert run["status"] == "SUCCEEDED"
    assert [report["title"] for report in run["reports"]] == ["Own words"]
    assert (run["issues"], run["findings"][0]["description"]) == ([{"summary": "Stuck"}], "from Python")


def test_a_paused_agents_command_is_skipped(served, wrap, agent_name):
    workspace = served.graphql('{ workspace(slug: "default") { id } }')["workspace"]
    create = "mutation($input: AgentCreateInput!) { agentCreate(input: $input) { agent { id } token } }"
    made = served.graphql(create, input={"workspaceId": workspace["id"], "name": agent_name})["agentCreate"]
    pause = "mutation($input: AgentPauseInput!) { agentPause(input: $input) { agent { id } } }"
    served.graphql(pause, input={"agentId": made["agent"]["id"], "reason": "Too costly"})
    done = wrap("echo ran", env={"NIGHTDESK_URL": served.url, "NIGHTDESK_TOKEN": made["token"]})
    assert (done.returncode, done.stdout) == (0, b"")
    assert b"Too costly" in done.stderr
    assert runs_of(served, agent_name)[0]["status"] == "SKIPPED"


def test_a_refused_run_still_runs_and_says_why_it_is_not_recorded(wrap):
    done = wrap("echo ran", "--workspace", "nowhere")
    assert (done.returncode, done.stdout) == (0, b"ran\n")
    assert b"not recorded: workspace `nowhere` not found" in done.stderr


def test_with_no_set_up_the_command_still_runs(wrap, tmp_path):
    done = wrap("echo ran; exit 4", env={"NIGHTDESK_DATA_DIR": tmp_path})
    assert (done.returncode, done.stdout) == (4, b"ran\n")
    assert b"not recorded. Set NIGHTDESK_URL and NIGHTDESK_TOKEN" in done.stderr


def test_the_wrapper_loads_nothing_of_the_server(wrap, local):
    loaded = wrap("true", env=local | {"PYTHONPROFILEIMPORTTIME": 1}).stderr.decode()
    assert "nightdesk.client.connection" in loaded
    assert not re.findall(r"nightdesk\.(?:domain|api|infra)|pydantic|sqlalchemy|asyncio|rich", loaded)
