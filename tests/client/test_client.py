import os
import socket
import sys
import threading
from contextlib import contextmanager

import pytest

from nightdesk.client import Client, NotConfigured, Refused, Unavailable
from tests.support.commands import nightdesk, report_at, runs_of

REPORT = {"title": "Night shift", "content": "All quiet.", "type": "standup", "status": "ok"}


@pytest.fixture(autouse=True)
def clean_environment(monkeypatch):
    for name in [name for name in os.environ if name.startswith("NIGHTDESK_")]:
        monkeypatch.delenv(name)


@pytest.fixture
def client(served, agent_name):
    return Client(agent=agent_name, data_dir=served.data_dir)


@contextmanager
def losing_the_first_reply(server):
    """A relay that passes each request on, and drops the connection in place of the first reply."""

    def relay(listener):
        for is_lost in (True, False):
            with listener.accept()[0] as near, socket.create_connection(("127.0.0.1", server.port)) as far:
                request = b""
                while not request.endswith(b"}"):
                    request += near.recv(65536)
                far.sendall(request)
                reply = far.makefile("rb").read()
                near.sendall(b"" if is_lost else reply)

    with socket.create_server(("127.0.0.1", 0)) as listener:
        threading.Thread(target=relay, args=[listener], daemon=True).start()
        yield f"http://127.0.0.1:{listener.getsockname()[1]}"


def test_a_report_needs_no_set_up_on_the_servers_machine(served, client, agent_name):
    report = client.submit_report(**REPORT, metrics={"checked": 3})
    stored = report_at(served, report.view_url)
    assert report.file_path.startswith(f"reports/{agent_name}/")
    assert (stored["content"], stored["metrics"], stored["agent"]["name"]) == (
        "All quiet.",
        {"checked": 3},
        agent_name,
    )


def test_a_run_holds_all_that_was_told_inside_it(served, client, agent_name):
    with client.run(workflow="triage") as run:
        with run.step("small-model", kind="model", input="Which?") as step:
            step.output, step.input_tokens, step.output_tokens = "That one.", 120, 8
        run.finding("Two are stale", severity="warning")
        run.action("Closed both", result="done")
        run.result("**Closed** two.")
        client.submit_report(**REPORT)
        client.report_issue(summary="Slow API", detail="9 s", kind="api")
    client.report_issue(summary="Outside", detail="the run", kind="other")

    [stored] = runs_of(served, agent_name)
    assert (stored["status"], stored["workflow"], stored["result"]) == (
        "SUCCEEDED",
        "triage",
        "**Closed** two.",
    )
    assert (stored["inputTokens"], stored["outputTokens"], stored["costUsd"]) == (120, 8, None)
    assert stored["steps"]["nodes"] == [
        {"kind": "MODEL", "name": "small-model", "failed": False, "input": "Which?", "output": "That one."}
    ]
    assert stored["findings"] == [{"severity": "WARNING", "description": "Two are stale"}]
    assert stored["actions"] == [{"description": "Closed both", "result": "done"}]
    assert ([report["title"] for report in stored["reports"]], stored["issues"]) == (
        ["Night shift"],
        [{"summary": "Slow API"}],
    )


def test_an_exception_fails_the_run_at_its_step_and_is_raised_on(served, client, agent_name):
    with pytest.raises(KeyError), client.run() as run, run.step("outer"), run.step("lookup"):
        run.usage(cost_usd=0.25, model="small-model")
        raise KeyError("word " * 2000)
    [stored] = runs_of(served, agent_name)
    assert (stored["status"], stored["failedStep"], stored["costUsd"]) == ("FAILED", "lookup", 0.25)
    assert stored["error"].startswith("KeyError: 'word word")
    assert [step["failed"] for step in stored["steps"]["nodes"]] == [True, True]


@pytest.mark.parametrize(
    ("ending", "status"),
    [(KeyboardInterrupt(), "STOPPED"), (SystemExit(0), "SUCCEEDED"), (SystemExit(2), "FAILED")],
)
def test_an_interrupt_or_an_exit_ends_the_run_as_it_means(served, client, agent_name, ending, status):
    with pytest.raises(type(ending)), client.run():
        raise ending
    assert runs_of(served, agent_name)[0]["status"] == status


def test_a_failure_to_record_does_not_hide_the_agents_own_error(client):
    with pytest.raises(ZeroDivisionError) as raised, client.run() as run, run.step("x" * 201):
        print(1 / 0, file=sys.stderr)
    assert "at most 200 characters" in raised.value.__notes__[0]


def test_a_call_whose_reply_is_lost_is_sent_again_and_counts_once(served, agent_name):
    with losing_the_first_reply(served) as url:
        Client(url, served.token, agent=agent_name).submit_report(**REPORT)
    [run] = runs_of(served, agent_name)
    assert len(run["reports"]) == 1


@pytest.mark.parametrize(
    ("change", "rule"),
    [
        ({"title": "x" * 256}, "title must be at most 255 characters"),
        ({"type": "poem"}, "POEM"),
        ({"metrics": {"ratio": float("nan")}}, "JSON"),
    ],
)
def test_a_refusal_names_the_rule(client, change, rule):
    with pytest.raises(Refused, match=rule) as refusal:
        client.submit_report(**REPORT | change)
    assert refusal.value.code == "INVALID"


def test_a_wrong_token_is_refused(served):
    with pytest.raises(Refused) as refusal:
        Client(served.url, "nd_api_" + "x" * 40, agent="a").submit_report(**REPORT)
    assert refusal.value.code == "UNAUTHENTICATED"


def test_a_server_that_is_down_is_unavailable(closed_url):
    with pytest.raises(Unavailable, match=closed_url):
        Client(closed_url, "token", retries=1).submit_report(**REPORT)


def test_the_stored_token_goes_to_its_own_server_only(served, closed_url, monkeypatch):
    monkeypatch.setenv("NIGHTDESK_DATA_DIR", str(served.data_dir))
    monkeypatch.setenv("NIGHTDESK_URL", served.url + "/")
    assert Client().execute("{ viewer { handle } }") == {"viewer": {"handle": "admin"}}
    monkeypatch.setenv("NIGHTDESK_URL", closed_url)
    with pytest.raises(NotConfigured, match="NIGHTDESK_TOKEN"):
        Client()


def test_a_signal_counts_for_the_skill_that_it_names_and_joins_the_run(served, client, tmp_path):
    (skill := tmp_path / ".claude/skills/triage").mkdir(parents=True)
    (skill / "SKILL.md").write_text("---\nname: triage\ndescription: Sorts mail.\n---\nSort it.")
    assert nightdesk("sync", tmp_path, env={"NIGHTDESK_DATA_DIR": served.data_dir}).returncode == 0
    with client.run() as run:
        client.signal("use", "skill", "Triage", count=2, detail="Two letters")
    signals = "signals { nodes { kind count detail runId } }"
    items = served.graphql(f'{{ workspace(slug: "default") {{ healthItems {{ nodes {{ {signals} }} }} }} }}')
    [item] = items["workspace"]["healthItems"]["nodes"]
    assert item["signals"]["nodes"] == [{"kind": "USE", "count": 2, "detail": "Two letters", "runId": run.id}]
