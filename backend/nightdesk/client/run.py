"""A run that is under way, and what it can tell of itself."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from typing import Literal

from nightdesk.client.connection import Connection, Json, new_key
from nightdesk.client.errors import NightdeskError
from nightdesk.client.excerpt import clip

LONGEST_SENTENCE = 4000
LONGEST_STEP_TEXT = 1_000_000


class Step:
    """Set what is known before the block ends. What stays None is shown as unknown."""

    __slots__ = ("cost_usd", "input_tokens", "output", "output_tokens")

    def __init__(self) -> None:
        self.output: str | None = None
        self.input_tokens: int | None = None
        self.output_tokens: int | None = None
        self.cost_usd: float | None = None


class Run:
    """Each call is stored by the time that it returns, so the run's page follows live."""

    def __init__(self, connection: Connection, id: str, *, is_ours: bool) -> None:
        self.id = id
        self._connection = connection
        self._is_ours = is_ours
        self._failed_step: tuple[BaseException, str] | None = None

    @contextmanager
    def step(
        self, name: str, *, kind: Literal["tool", "model"] = "tool", input: str | None = None
    ) -> Iterator[Step]:
        """Times the block as a call to a tool or a model, which fails if the block raises."""
        step, started_at, began = Step(), now(), time.monotonic()

        def record(output: str | None, *, failed: bool) -> None:
            fields = {
                "kind": kind.upper(),
                "name": name,
                "failed": failed,
                "input": input and clip(input, LONGEST_STEP_TEXT),
                "output": output and clip(output, LONGEST_STEP_TEXT),
                "startedAt": started_at,
                "durationMs": round((time.monotonic() - began) * 1000),
            }
            self._send(
                "runUpdate", steps=[fields | _usage(step.input_tokens, step.output_tokens, step.cost_usd)]
            )

        try:
            yield step
        except Exception as error:
            # Of nested steps, the innermost is the one that failed.
            if not self._failed_step or self._failed_step[0] is not error:
                self._failed_step = error, name
            with _noted_on(error):
                record("\n".join(filter(None, [step.output, _describe(error)])), failed=True)
            raise
        record(step.output, failed=False)

    def finding(self, description: str, *, severity: Literal["info", "warning", "critical"] = "info") -> None:
        """Something that the run learnt."""
        self._send("runUpdate", findings=[{"description": description, "severity": severity.upper()}])

    def action(self, description: str, *, result: str | None = None) -> None:
        """Something that the run did."""
        self._send("runUpdate", actions=[{"description": description, "result": result}])

    def usage(
        self,
        *,
        input_tokens: int | None = None,
        output_tokens: int | None = None,
        cost_usd: float | None = None,
        model: str | None = None,
    ) -> None:
        """The run's totals. Without this call they are the sums of its steps."""
        self._send("runUpdate", model=model, **_usage(input_tokens, output_tokens, cost_usd))

    def result(self, markdown: str) -> None:
        """The final answer, which leads the automatic report."""
        self._send("runUpdate", result=markdown)

    @contextmanager
    def ending(self) -> Iterator[None]:
        """Finishes the run as the block ends. `Client.run` does this."""
        try:
            yield
        except BaseException as error:
            with _noted_on(error):
                self._finish(**self._verdict(error))
            raise
        self._finish(status="SUCCEEDED")

    def _verdict(self, error: BaseException) -> Json:
        if isinstance(error, SystemExit) and not error.code:
            return {"status": "SUCCEEDED"}
        # What is no Exception is a request to stop: Ctrl-C, or a cancelled task.
        status = "FAILED" if isinstance(error, Exception | SystemExit) else "STOPPED"
        step = self._failed_step[1] if self._failed_step and self._failed_step[0] is error else None
        return {"status": status, "error": _describe(error), "failedStep": step and clip(step, 200).strip()}

    def _finish(self, **fields: object) -> None:
        if self._is_ours:
            self._send("runFinish", **fields)

    def _send(self, mutation: str, **fields: object) -> None:
        self._connection.mutate(mutation, {"runId": self.id, "idempotencyKey": new_key(), **fields})


def now() -> str:
    return datetime.now(UTC).isoformat()


def _usage(input_tokens: int | None, output_tokens: int | None, cost_usd: float | None) -> Json:
    return {"inputTokens": input_tokens, "outputTokens": output_tokens, "costUsd": cost_usd}


def _describe(error: BaseException) -> str:
    return clip(": ".join(filter(None, [type(error).__name__, str(error)])), LONGEST_SENTENCE)


@contextmanager
def _noted_on(error: BaseException) -> Iterator[None]:
    """The agent's own error matters more than a failure to record it, and must not be replaced by one."""
    try:
        yield
    except NightdeskError as failure:
        error.add_note(f"Nightdesk could not record this: {failure}")
