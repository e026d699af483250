"""The calls that record one run, each with its idempotency key, so that any of them may be sent twice."""

from contextlib import suppress
from dataclasses import dataclass

from nightdesk.client.connection import Connection, Json
from nightdesk.client.errors import Refused


@dataclass
class Parcel:
    start: Json
    run_id: str | None = None
    update: Json | None = None
    """Output that the server has not confirmed yet."""
    finish: Json | None = None

    def open(self, connection: Connection) -> Json:
        agent = "agent { pausedAt pauseReason unseen { text feedback { aboutId writtenAt } } }"
        started = connection.mutate("runStart", self.start, f"run {{ id {agent} }} token")
        self.run_id = started["run"]["id"]
        return started

    def deliver(self, connection: Connection) -> None:
        """Sends what is outstanding, in order."""
        if self.run_id is None:
            self.open(connection)
        if self.update:
            # Output that is refused, as past a run's limit, must not keep the run from ending.
            with suppress(Refused):
                connection.mutate("runUpdate", self.update | {"runId": self.run_id})
            self.update = None
        if self.finish:
            connection.mutate("runFinish", self.finish | {"runId": self.run_id})
