from pathlib import Path

import pytest

from nightdesk.client import Client
from tests.support.commands import nightdesk

RESOLVE = "mutation($input: IssueResolveInput!) { issueResolve(input: $input) { userErrors { message } } }"
SHOW = 'cat "$NIGHTDESK_FEEDBACK_FILE"; echo "$NIGHTDESK_FEEDBACK_FILE" >&2'


@pytest.fixture
def client(served, agent_name):
    """An agent with one resolution waiting."""
    client = Client(agent=agent_name, data_dir=served.data_dir)
    issue = client.report_issue(summary="Search fails", detail="It times out.", kind="api")
    served.graphql(RESOLVE, input={"issueId": issue.id, "note": "Use the mirror."})
    return client


def test_a_wrapped_command_gets_its_feedback_in_a_file_until_a_run_succeeds(served, agent_name, client):
    env = {"NIGHTDESK_DATA_DIR": served.data_dir}
    runs = [
        nightdesk("run", "--agent", agent_name, "sh", "-c", f"{SHOW}; exit {code}", env=env)
        for code in (1, 0, 0)
    ]
    assert [b"> Use the mirror." in run.stdout for run in runs] == [True, True, False]
    assert not any(Path(run.stderr.decode().strip()).exists() for run in runs)


def test_with_the_server_down_the_file_is_there_and_empty(closed_url, tmp_path):
    env = {"NIGHTDESK_URL": closed_url, "NIGHTDESK_TOKEN": "x" * 30, "NIGHTDESK_DATA_DIR": tmp_path}
    run = nightdesk("run", "--agent", "a", "sh", "-ec", SHOW, env=env)
    assert (run.returncode, run.stdout) == (0, b"")


def test_the_python_client_checks_in_posts_and_hears_the_last_note(client):
    with pytest.raises(RuntimeError), client.run():
        raise RuntimeError(client.check_in().text)
    assert "> Use the mirror." in client.check_in().text
    assert client.check_in() == (False, "")
    assert client.post_message("@user thanks") + 1 == client.post_message("Done")
    assert client.report_issue(summary="Search fails", detail="Again.", kind="api")[1:] == (
        2,
        "Use the mirror.",
    )
