"""Hands a wrapped command what its agent has not yet seen, in a file."""

import os
import tempfile
import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from nightdesk.client.connection import Connection, Json
from nightdesk.client.errors import NightdeskError

FEEDBACK_FILE = "NIGHTDESK_FEEDBACK_FILE"


@contextmanager
def feedback_file(connection: Connection, started: Json | None, warn: Callable[[str], None]) -> Iterator[str]:
    """The path of a private file, which is empty where there is nothing to say or no server to ask."""
    news: Json = started["run"]["agent"]["unseen"] if started else {"text": "", "feedback": []}
    with ExitStack() as stack:
        try:
            with tempfile.NamedTemporaryFile(prefix="feedback-", suffix=".md", delete=False) as file:
                stack.callback(_remove, file.name)
                file.write(news["text"].encode())
        except OSError as error:
            warn(f"Feedback waits for a later run, as its file could not be written: {error}")
            path = os.devnull
        else:
            path = file.name
            if started and news["feedback"]:
                receipt = {"runId": started["run"]["id"], "feedback": news["feedback"]}
                sending = threading.Thread(target=_acknowledge, args=(connection, receipt), daemon=True)
                sending.start()
                stack.callback(sending.join, 1)
        yield path


def _acknowledge(connection: Connection, receipt: Json) -> None:
    # Where this fails, the next run is given the same again.
    with suppress(NightdeskError):
        connection.mutate("feedbackAcknowledge", receipt)


def _remove(path: str) -> None:
    with suppress(OSError):  # The command may have moved it.
        Path(path).unlink()
