"""The `nightdesk` command against a running server, and what the server then holds."""

import itertools
import re
import socket
import subprocess

import pytest

from tests.support.server import NIGHTDESK, Server, environment

RUN = """
query($id: ID!) { run(id: $id) {
  id status exitCode error command workflow worker traceId failedStep result model
  inputTokens outputTokens costUsd durationMs
  steps(first: 100) { nodes { kind name failed input output } }
  findings { severity description } actions { description result }
  reports { title status automatic } issues { summary }
} }
"""
_numbers = itertools.count()


@pytest.fixture(scope="session")
def served(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("served")) as server:
        yield server


@pytest.fixture
def agent_name():
    """A name that no other test on the shared server uses."""
    return f"agent-{next(_numbers)}"


@pytest.fixture
def closed_url():
    """A port of ours on which nothing listens."""
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        yield f"http://127.0.0.1:{reserved.getsockname()[1]}"


def nightdesk(*arguments, env, **options):
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "input": b""} | options
    command = [*NIGHTDESK, *map(str, arguments)]
    return subprocess.run(command, env=environment(**env), timeout=120, start_new_session=True, **options)


def the_one_line(done):
    [line] = done.stderr.decode().splitlines()
    assert done.returncode == 1
    return line


def runs_of(server, agent_name):
    """Newest first."""
    query = '{ workspace(slug: "default") { runs(first: 100) { nodes { id agent { name } } } } }'
    nodes = server.graphql(query)["workspace"]["runs"]["nodes"]
    return [server.graphql(RUN, id=run["id"])["run"] for run in nodes if run["agent"]["name"] == agent_name]


def output_of(run, stream="stdout"):
    return "".join(step["output"] for step in run["steps"]["nodes"] if step["name"] == stream)


def report_at(server, view_url):
    query = "query($id: ID!) { report(id: $id) { title content type status metrics agent { name } } }"
    return server.graphql(query, id=re.search(r"rep_\w+", view_url)[0])["report"]
