"""The calls that record one run, each with its idempotency key, so that any of them may be sent twice."""

from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from nightdesk.client.connection import Connection, Json
from nightdesk.client.errors import Refused
from nightdesk.client.wrapper.enclosures import deliver_enclosures

STEPS_A_CALL = 250


@dataclass
class Parcel:
    start: Json
    run_id: str | None = None
    update: Json | None = None
    """Output that the server has not confirmed yet."""
    finish: Json | None = None
    enclosures: str | None = None
    """The folder in which the command leaves what it could not send."""

    def open(self, connection: Connection) -> Json:
        agent = "agent { pausedAt pauseReason unseen { text feedback { aboutId writtenAt } } }"
        started = connection.mutate("runStart", self.start, f"run {{ id {agent} }} token")
        self.run_id = started["run"]["id"]
        return started

    def deliver(self, connection: Connection) -> None:
        """Sends what is outstanding, in order."""
        run_id = self.run_id or self.open(connection)["run"]["id"]
        if self.update:
            self._add_steps(connection, self.update["steps"], self.update["idempotencyKey"])
            self.update = None
        if self.finish:
            if self.enclosures:
                deliver_enclosures(Path(self.enclosures), connection, self.start, run_id)
            steps = self.finish.get("steps", [])
            self._add_steps(connection, steps[:-STEPS_A_CALL], self.finish["idempotencyKey"])
            ending = self.finish | {"runId": self.run_id, "steps": steps[-STEPS_A_CALL:]}
            try:
                connection.mutate("runFinish", ending)
            except Refused:
                # As below: without the output, it may be taken.
                connection.mutate("runFinish", ending | {"steps": []})

    def _add_steps(self, connection: Connection, steps: list[Json], key: str) -> None:
        for start in range(0, len(steps), STEPS_A_CALL):
            some = {"steps": steps[start : start + STEPS_A_CALL], "idempotencyKey": f"{key} {start}"}
            # Output that is refused, as past a run's limit, must not keep the run from ending.
            with suppress(Refused):
                connection.mutate("runUpdate", some | {"runId": self.run_id})
