"""The real `nightdesk serve`, as a process of its own."""

import json
import os
import re
import signal
import subprocess
import sys
import tempfile
import time
import urllib.request
from contextlib import suppress
from pathlib import Path

import psutil

NIGHTDESK = [sys.executable, "-m", "nightdesk"]
# A bound on waiting, not a measure: a first start downloads the servers.
PATIENCE_SECONDS = 240


def environment(**variables):
    """This process's environment, less whatever would point a command at the developer's own desk."""
    inherited = {
        name: value
        for name, value in os.environ.items()
        if name == "NIGHTDESK_BINARIES_DIR" or not name.startswith(("NIGHTDESK_", "TRACEPARENT"))
    }
    return inherited | {name: str(value) for name, value in variables.items()}


def eventually(condition, seconds=60):
    """The first true value of `condition()`."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "The condition never became true"
        time.sleep(0.05)
    return value


def is_alive(process):
    with suppress(psutil.NoSuchProcess):
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    return False


def kill_tree(pid):
    """kill -9 of a process and all below it, as a power cut would: none sees another go."""
    root = psutil.Process(pid)
    processes = [root, *root.children(recursive=True)]
    for sent in (signal.SIGSTOP, signal.SIGKILL):
        for process in processes:
            with suppress(psutil.NoSuchProcess):
                process.send_signal(sent)
    eventually(lambda: not any(map(is_alive, processes)))


class Server:
    """`with Server(folder) as server:`. After `stop()` or `kill()`, `start()` comes back on the same port."""

    def __init__(self, data_dir, *options, port=0, env=None, command=NIGHTDESK, **popen):
        self.data_dir = Path(data_dir)
        self.port = port
        self._command = [*command, "serve", "--data-dir", str(data_dir), *options]
        self._popen = {"env": environment(**(env or {})), **popen}

    def __enter__(self):
        return self.start()

    def __exit__(self, *_):
        self.stop()

    def start(self):
        self._log = tempfile.NamedTemporaryFile("ab")  # noqa: SIM115 (it is read after the server ends)
        self.process = subprocess.Popen(
            [*self._command, "--port", str(self.port)],
            stdin=subprocess.DEVNULL,
            stdout=self._log,
            stderr=self._log,
            **self._popen,
        )
        try:
            eventually(lambda: "Ctrl-C" in self.output or self.process.poll() is not None, PATIENCE_SECONDS)
            assert self.process.poll() is None, self.output
        except BaseException:
            self.stop()
            raise
        credentials = json.loads((self.data_dir / "credentials.json").read_text())
        self.url, self.token = credentials["url"], credentials["token"]
        self.port = int(self.url.rpartition(":")[2])
        link = re.search(r"Sign in .*: (\S+)", self.output)
        self.sign_in_link = link and link[1]
        return self

    @property
    def output(self):
        """All that the latest start has printed."""
        return Path(self._log.name).read_text()

    def stop(self, sent=signal.SIGTERM):
        """Returns the exit code."""
        self.process.send_signal(sent)
        try:
            return self.process.wait(60)
        except subprocess.TimeoutExpired:
            self.kill()
            raise

    def kill(self):
        """kill -9 of everything, PostgreSQL and Valkey included."""
        kill_tree(self.process.pid)
        self.process.wait()

    def graphql(self, query, token=None, **variables):
        """The `data` of an operation, as the admin unless a token is given."""
        request = urllib.request.Request(
            f"{self.url}/graphql",
            json.dumps({"query": query, "variables": variables}).encode(),
            {"Content-Type": "application/json", "Authorization": f"Bearer {token or self.token}"},
        )
        with urllib.request.urlopen(request, timeout=60) as response:
            reply = json.load(response)
        assert "errors" not in reply, reply["errors"]
        return reply["data"]
