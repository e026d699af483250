"""Records a run from what its runtime printed, saved in a file."""

import hashlib
import io
import json
import os
from collections.abc import Callable
from datetime import UTC, datetime, timedelta
from typing import IO

from nightdesk.client.connection import Connection, Json
from nightdesk.client.errors import Refused
from nightdesk.client.readers.sifting import Sifter
from nightdesk.client.wrapper.parcel import Parcel
from nightdesk.client.wrapper.transcript import ENDS_EARLY, output_excerpt, output_steps

_CHUNK_CHARACTERS = 1024 * 1024


def read_saved_run(file: IO[bytes], names: Json, model: str | None) -> Parcel | None:
    """None where the file holds no runtime's output. Its keys come from its content, so it counts once."""
    saved_at = datetime.fromtimestamp(os.fstat(file.fileno()).st_mtime, UTC)
    encoding = json.detect_encoding(file.read(4))
    file.seek(0)
    rest, digest, steps = output_excerpt(), hashlib.sha256(), []
    sifter = Sifter(rest.write, model=model, live=False)
    text = io.TextIOWrapper(file, encoding, errors="replace")
    while chunk := text.read(_CHUNK_CHARACTERS).encode():
        digest.update(chunk)
        sifter.write(chunk)
        steps += sifter.reader.take_steps() if sifter.reader else []
    text.detach()
    sifter.close()
    if (reader := sifter.reader) is None:
        return None

    took = timedelta(milliseconds=reader.duration_ms or 0)
    started_at = sifter.first_time or saved_at - took
    finished_at = max(started_at + took, sifter.last_time or started_at)
    steps += reader.take_steps() + output_steps("stdout", rest.take_rest(), None)
    finish = reader.account() | {
        "status": "FAILED" if reader.error else "SUCCEEDED" if reader.has_ended else "STOPPED",
        "finishedAt": finished_at.isoformat(),
        "steps": [{"startedAt": started_at.isoformat()} | step for step in steps],
    }
    if finish["status"] == "STOPPED":
        finish["error"] = ENDS_EARLY
    key = {"idempotencyKey": f"import {digest.hexdigest()}"}
    return Parcel(names | key | {"startedAt": started_at.isoformat()}, finish=finish | key)


def deliver_saved_run(parcel: Parcel, connection: Connection, warn: Callable[[str], None]) -> str | None:
    """The URL of the run's page."""
    try:
        parcel.deliver(connection)
    except Refused as refusal:
        if refusal.code != "CONFLICT" or refusal.field != "idempotencyKey":
            raise
        warn("This output was imported before, and is not counted again.")
        return None
    url: str = connection.execute("query($id: ID!) { run(id: $id) { viewUrl } }", {"id": parcel.run_id})[
        "run"
    ]["viewUrl"]
    return url
