"""What a command prints, as steps: a runtime's events where it prints those, and else the text itself."""

import threading
from collections.abc import Callable, Sequence

from nightdesk.client.connection import Json
from nightdesk.client.excerpt import Excerpt
from nightdesk.client.readers.sifting import Sifter
from nightdesk.client.run import now
from nightdesk.client.wrapper.child import STDERR, STDOUT, Outcome

STREAMS = {STDOUT: "stdout", STDERR: "stderr"}
KIB = 1024
ENDS_EARLY = "Its output ends before its result."


class Transcript:
    """The command's threads write while the recorder's takes."""

    def __init__(self, model: str | None) -> None:
        self._output = {stream: output_excerpt() for stream in STREAMS}
        self._sifter = Sifter(self._output[STDOUT].write, model=model)
        self._sifting = threading.Lock()

    def write(self, stream: int, data: bytes) -> None:
        if stream == STDERR:
            return self._output[stream].write(data)
        with self._sifting:
            self._sifter.write(data)

    def take_steps(self) -> list[Json]:
        return self._steps(Excerpt.take_lines)

    def ending(self, outcome: Outcome) -> Json:
        """What `runFinish` takes. A runtime that tells of its failure has failed, whatever its exit code."""
        with self._sifting:
            self._sifter.close()
        told = self._sifter.reader.account() if self._sifter.reader else {}
        if outcome.status == "SUCCEEDED" and told.get("error"):
            outcome = outcome._replace(status="FAILED")
        elif outcome.status == "SUCCEEDED" and self._sifter.reader and not self._sifter.reader.has_ended:
            # As where the runtime was killed in a pipeline, whose exit code is its last command's.
            outcome = outcome._replace(status="STOPPED", reason=ENDS_EARLY)
        return told | {
            "status": outcome.status,
            "exitCode": outcome.exit_code,
            "error": outcome.reason or told.get("error"),
            "steps": self._steps(Excerpt.take_rest),
        }

    def _steps(self, take: Callable[[Excerpt], list[str]]) -> list[Json]:
        with self._sifting:
            steps = self._sifter.reader.take_steps() if self._sifter.reader else []
        for stream, name in STREAMS.items():
            steps += output_steps(name, take(self._output[stream]), now())
        return steps


def model_in(command: Sequence[str]) -> str | None:
    """Codex names its model only on its command line."""
    if "--oss" in command:  # It runs on this machine, where no list price holds.
        return None
    for argument, following in zip(command, [*command[1:], None], strict=True):
        name, _, value = argument.partition("=")
        if name in ("-m", "--model"):
            return value or following
    return None


def output_excerpt() -> Excerpt:
    return Excerpt(head=512 * KIB, tail=256 * KIB, piece=64 * KIB)


def output_steps(name: str, pieces: list[str], time: str | None) -> list[Json]:
    return [
        {"kind": "OUTPUT", "name": name, "output": piece} | ({"startedAt": time} if time else {})
        for piece in pieces
    ]
