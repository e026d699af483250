"""Where the peers are kept, and how their processes are run: apart from ours, and on loopback alone."""

import ipaddress
import os
import signal
import socket
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import psutil
from platformdirs import user_cache_path

from tests.benchmarks.harness import Connection
from tests.support.server import is_alive

# Under root the peers' servers run as other accounts, which cannot enter root's home.
CACHE = Path(
    os.environ.get("PEERS_CACHE")
    or (Path("/var/cache/nightdesk-peers") if os.geteuid() == 0 else user_cache_path("nightdesk-peers"))
)
START_SECONDS, STOP_SECONDS = 900, 60


def say(progress):
    print(time.strftime("%H:%M:%S"), progress, file=sys.stderr, flush=True)


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


class Peer:
    """A server that is given no variable of the caller's, and so none of their keys or proxies."""

    def __init__(self, port, home, variables, **popen):
        self.port, self._log = port, home / "server.log"
        clean = {"PATH": os.defpath, "HOME": home, "LANG": "C.UTF-8", "AWS_EC2_METADATA_DISABLED": "true"}
        self._popen = {"env": {name: str(value) for name, value in (clean | variables).items()}, **popen}
        self._popen["cwd"] = home
        self.process = None

    def start(self, command, ready_path):
        with self._log.open("wb") as log:
            self.process = psutil.Popen(
                command, stdin=subprocess.DEVNULL, stdout=log, stderr=log, **self._popen
            )
        deadline = time.monotonic() + START_SECONDS
        while not self._answers(ready_path):
            assert self.process.poll() is None and time.monotonic() < deadline, self._log.read_text()[-4000:]
            time.sleep(0.05)

    def require_loopback(self):
        for process in self._processes():
            with suppress(psutil.NoSuchProcess):
                for bound in process.net_connections():
                    if bound.status == psutil.CONN_LISTEN:
                        address = ipaddress.ip_address(bound.laddr.ip.removeprefix("::ffff:"))
                        assert address.is_loopback, f"{process.name()} listens on {bound.laddr}"

    def stop(self):
        """Asks the server to stop, and then kills whatever of it is left."""
        if self.process is None or self.process.poll() is not None:
            return
        processes, children = self._processes(), self.process.children()
        self.process.terminate()
        _wait_for([self.process])
        # Stopped just after its first answer, Paperclip leaves its PostgreSQL running.
        for child in children:
            with suppress(psutil.NoSuchProcess):
                child.send_signal(signal.SIGINT)
        _wait_for(processes)
        for process in processes:
            with suppress(psutil.NoSuchProcess):
                process.kill()
        self.process.wait()

    def _processes(self):
        return [self.process, *self.process.children(recursive=True)]

    def _answers(self, path):
        with suppress(ConnectionError):
            return Connection(self.port).send("GET", path)[0] == 200


def _wait_for(processes):
    deadline = time.monotonic() + STOP_SECONDS
    while any(map(is_alive, processes)) and time.monotonic() < deadline:
        time.sleep(0.05)
