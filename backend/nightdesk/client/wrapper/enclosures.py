"""Reports and issues that a wrapped command could not send. They wait on disk, and go out with its run."""

import json
import os
import shutil
import time
from contextlib import suppress
from pathlib import Path
from typing import Literal

from nightdesk.client.client import Client
from nightdesk.client.connection import Connection, Json
from nightdesk.client.errors import Refused
from nightdesk.client.excerpt import clip
from nightdesk.client.private_files import write_private
from nightdesk.client.run import LONGEST_SENTENCE

ENCLOSURES = "NIGHTDESK_ENCLOSURES"
Method = Literal["submit_report", "report_issue"]
# Written last and removed first, so a folder that has it is whole.
_CALL = "call.json"


def enclose(folder: Path, method: Method, arguments: Json) -> None:
    """Files are copied, as the command may remove its own."""
    entry = folder / f"{time.time_ns()}-{os.getpid()}"
    for each in (folder.parent.parent, folder.parent, folder, entry):
        each.mkdir(mode=0o700, parents=True, exist_ok=True)
    arguments = dict(arguments)
    files = dict(enumerate(arguments.pop("attachments", ()), 1))
    if isinstance(arguments.get("content"), Path):
        files[0] = arguments.pop("content")
    for place, file in files.items():
        (entry / f"{place:04}").mkdir()
        with Path(shutil.copy(file, entry / f"{place:04}")).open("rb") as copy:
            os.fsync(copy.fileno())
    write_private(entry / _CALL, json.dumps([method, arguments]))


def deliver_enclosures(folder: Path, connection: Connection, start: Json, run_id: str) -> None:
    """One that is refused stays on disk, and the run says where."""
    client = Client(connection.url, connection.token, agent=start["agent"], workspace=start["workspace"])
    for call in sorted(folder.glob(f"*/{_CALL}")):
        try:
            _send(call, client, run_id)
        except FileNotFoundError:
            continue  # Another command has just delivered it.
        except Refused as refusal:
            told = clip(f"What waited in {call.parent} was refused: {refusal}", LONGEST_SENTENCE)
            finding = {"findings": [{"description": told, "severity": "WARNING"}], "runId": run_id}
            with suppress(Refused):
                connection.mutate("runUpdate", finding | {"idempotencyKey": call.parent.name})
        else:
            call.unlink(missing_ok=True)
            shutil.rmtree(call.parent, ignore_errors=True)
    with suppress(OSError):
        folder.rmdir()


def _send(call: Path, client: Client, run_id: str) -> None:
    # Listed before the call is read, so that no list is one that another command has begun to remove.
    files = sorted(call.parent.glob("*/*"))
    method, arguments = json.loads(call.read_bytes())
    if method == "report_issue":
        client.report_issue(**arguments, run_id=run_id)
    else:
        content = arguments.pop("content") if "content" in arguments else files.pop(0)
        client.submit_report(**arguments, content=content, attachments=files, run_id=run_id)
