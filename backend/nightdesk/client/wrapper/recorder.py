"""Tells the server about a wrapped command, from a thread, so that no server can hold the command up."""

import threading
import time
from collections.abc import Callable

from nightdesk.client.connection import Connection, Json, new_key
from nightdesk.client.errors import NightdeskError, Refused, Unavailable
from nightdesk.client.run import now
from nightdesk.client.wrapper.child import Outcome
from nightdesk.client.wrapper.parcel import Parcel
from nightdesk.client.wrapper.spool import Spool
from nightdesk.client.wrapper.transcript import Transcript

# The longest that the wrapper waits for the server, before the command and again after it.
PATIENCE_SECONDS = 3


class Recorder:
    def __init__(
        self,
        connection: Connection,
        spool: Spool,
        start: Json,
        transcript: Transcript,
        warn: Callable[[str], None],
    ) -> None:
        self._connection, self._spool, self._transcript, self._warn = connection, spool, transcript, warn
        key = new_key()
        self.enclosures = str(spool.folder / f"enclosures-{key}")
        self._parcel = Parcel(start | {"startedAt": now(), "idempotencyKey": key}, enclosures=self.enclosures)
        # Output moves into the parcel under this lock, so each line is in exactly one call.
        self._packing = threading.Lock()
        self._answered, self._ended, self._settled = threading.Event(), threading.Event(), threading.Event()
        self._started: Json | None = None
        self._problem: NightdeskError | None = None
        self._backlog: threading.Thread | None = None

    def start(self) -> Json | None:
        """The run and its token, where the server gave them in time."""
        threading.Thread(target=self._keep_in_touch, daemon=True).start()
        self._answered.wait(PATIENCE_SECONDS)
        return self._started

    @property
    def is_refused(self) -> bool:
        return isinstance(self._problem, Refused)

    def finish(self, outcome: Outcome) -> None:
        with self._packing:
            ending = self._transcript.ending(outcome)
            self._parcel.finish = ending | {"finishedAt": now(), "idempotencyKey": new_key()}
        self._ended.set()
        deadline = time.monotonic() + PATIENCE_SECONDS
        settled = self._settled.wait(PATIENCE_SECONDS)
        if self.is_refused:
            self._warn(f"This run was not recorded: {self._problem}")
        elif self._problem or not settled:
            self._keep_for_later(
                self._problem or f"Nightdesk at {self._connection.url} did not answer in time"
            )
        if self._backlog:
            self._backlog.join(deadline - time.monotonic())

    def _keep_in_touch(self) -> None:
        began = time.monotonic()
        self._attempt(self._open)
        self._answered.set()
        # Ever less often, so that a command that runs for days stays a few thousand steps long.
        while not self._ended.wait(max(1, (time.monotonic() - began) / 300)):
            self._attempt(self._send_output)
        self._attempt(lambda: self._parcel.deliver(self._connection))
        self._settled.set()

    def _attempt(self, call: Callable[[], None]) -> None:
        # A refusal is final; silence is not.
        if not self.is_refused:
            try:
                call()
                self._problem = None
            except (Refused, Unavailable) as problem:
                self._problem = problem

    def _open(self) -> None:
        self._started = self._parcel.open(self._connection)
        self._backlog = self._spool.deliver_in_background(self._warn)

    def _send_output(self) -> None:
        with self._packing:
            # While one update waits, later output stays in the transcript, whose size is bounded.
            if not (self._parcel.update or self._parcel.finish) and (steps := self._transcript.take_steps()):
                self._parcel.update = {"steps": steps, "idempotencyKey": new_key()}
        self._parcel.deliver(self._connection)

    def _keep_for_later(self, reason: object) -> None:
        try:
            self._spool.keep(self._parcel)
        except OSError as error:
            self._warn(f"{reason}. This run was not recorded, as it could not be spooled either: {error}")
        else:
            self._warn(f"{reason}. This run waits in {self._spool.folder}, and goes out with a later one.")
