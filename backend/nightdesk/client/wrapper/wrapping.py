"""Runs a command as a run. Whatever is wrong with the server, the command runs."""

import os
import shlex
import shutil
import sys
from collections.abc import Callable, Sequence
from pathlib import Path

from nightdesk.client.connection import Connection, Json
from nightdesk.client.errors import NotConfigured
from nightdesk.client.excerpt import clip
from nightdesk.client.run import LONGEST_SENTENCE
from nightdesk.client.wrapper.child import Child, Outcome
from nightdesk.client.wrapper.enclosures import ENCLOSURES
from nightdesk.client.wrapper.feedback import FEEDBACK_FILE, feedback_file
from nightdesk.client.wrapper.recorder import Recorder
from nightdesk.client.wrapper.spool import Spool
from nightdesk.client.wrapper.transcript import Transcript, model_in

RUN_TOKEN_PREFIX = "nd_run_"
# Anything shorter is no real token, and could be part of any value.
SHORTEST_TOKEN = 20


def wrap(
    command: Sequence[str],
    *,
    names: Json,
    timeout: float | None,
    model: str | None,
    data_dir: Path,
    warn: Callable[[str], None],
) -> int:
    """Returns the exit code. `names` holds the agent, workspace, workflow and worker."""
    child = Child()
    callers_token = os.environ.get("NIGHTDESK_TOKEN", "").strip()
    trace_id = os.urandom(16).hex()

    def run(environment: dict[str, str], record: Callable[[int, bytes], None] = lambda *_: None) -> Outcome:
        outcome = child.run(command, environment, timeout, record)
        if outcome.reason and (not outcome.started or outcome.status == "TIMED_OUT"):
            warn(outcome.reason)
        return outcome

    if is_wrapped():
        # One execution is one run: the wrapper further out records this output, and ends the run.
        return run(dict(os.environ)).exit_code
    try:
        connection = Connection.find(data_dir=data_dir, timeout=10)
    except NotConfigured as problem:
        warn(f"This run is not recorded. {problem}")
        return run(_environment(callers_token, trace_id, None) | {FEEDBACK_FILE: os.devnull}).exit_code

    start = names | {"command": clip(shlex.join(command), LONGEST_SENTENCE), "traceId": trace_id}
    transcript = Transcript(model or model_in(command))
    recorder = Recorder(connection, Spool(data_dir, connection), start, transcript, warn)
    started = recorder.start()
    if started and started["run"]["agent"]["pausedAt"]:
        reason = started["run"]["agent"]["pauseReason"]
        warn(f"The agent is paused, so the command was skipped. {reason or ''}".strip())
        recorder.finish(Outcome("SKIPPED", 0, reason, started=False))
        return 0
    environment = _environment(connection.token, trace_id, started) | {"NIGHTDESK_URL": connection.url}
    if not recorder.is_refused:
        environment[ENCLOSURES] = recorder.enclosures
    with feedback_file(connection, started, warn) as path:
        outcome = run(environment | {FEEDBACK_FILE: path}, transcript.write)
    recorder.finish(outcome)
    return outcome.exit_code


def is_wrapped() -> bool:
    """Whether this process speaks for the run of a wrapper further out, which may have got no token."""
    token = os.environ.get("NIGHTDESK_TOKEN", "").strip()
    return token.startswith(RUN_TOKEN_PREFIX) if token else ENCLOSURES in os.environ


def _environment(callers_token: str, trace_id: str, started: Json | None) -> dict[str, str]:
    run_token = started["token"] if started else ""
    environment = {
        name: value for name, value in os.environ.items() if name not in ("NIGHTDESK_TOKEN", ENCLOSURES)
    }
    if len(callers_token) >= SHORTEST_TOKEN:
        # The token may stand under other names too, as in an exporter's headers.
        environment = {name: value.replace(callers_token, run_token) for name, value in environment.items()}
    if started:
        environment["NIGHTDESK_TOKEN"] = run_token
    # Set even when empty: it tells a client in the command not to reach for credentials.json.
    environment["NIGHTDESK_RUN_ID"] = started["run"]["id"] if started else ""
    environment["TRACEPARENT"] = f"00-{trace_id}-{os.urandom(8).hex()}-01"
    own = Path(sys.argv[0])
    if own.name == "nightdesk" and not shutil.which(own.name):
        # As under cron, whose PATH is short: the command must find `nightdesk report`.
        environment["PATH"] = os.pathsep.join([*os.get_exec_path(), str(own.absolute().parent)])
    return environment
