"""What an agent written in Python calls."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path
from typing import Any, Literal, NamedTuple

from nightdesk.client.connection import Connection, Json, new_key
from nightdesk.client.run import Run
from nightdesk.client.uploading import Uploads

ReportType = Literal["standup", "research", "incident", "summary", "delivery", "audit"]
ReportStatus = Literal["ok", "warning", "critical", "info"]
IssueKind = Literal["tool_failure", "truncated", "api", "other"]
IssueSeverity = Literal["low", "medium", "high"]
SignalKind = Literal["use", "denial", "block", "redaction", "revise"]
ItemKind = Literal["agent", "skill", "rule", "guardrail", "eval", "workflow", "worker"]

# The run that a `with` block has open in this thread or task, and the client that opened it.
_open_run: ContextVar["tuple[Client, Run] | None"] = ContextVar("open_run", default=None)


class Report(NamedTuple):
    id: str
    file_path: str
    view_url: str


class Issue(NamedTuple):
    id: str
    occurrence_count: int
    operator_note: str | None


class CheckIn(NamedTuple):
    paused: bool
    text: str
    """Grades, resolutions and tags, as Markdown for a prompt. Empty where there is nothing new."""


class Client:
    """With no URL and token it takes NIGHTDESK_URL and NIGHTDESK_TOKEN, else the server's credentials.json.

    `agent` and `workspace` are for a workspace key or an operator's token. An agent's token decides both.
    """

    def __init__(
        self,
        url: str | None = None,
        token: str | None = None,
        *,
        agent: str | None = None,
        workspace: str | None = None,
        data_dir: Path | str | None = None,
        timeout: float = 30,
        retries: int = 3,
    ) -> None:
        self._connection = Connection.find(url, token, data_dir, timeout=timeout, retries=retries)
        self._speaker = {"agent": agent, "workspace": workspace}

    def submit_report(
        self,
        *,
        title: str,
        content: str | Path,
        type: ReportType,
        status: ReportStatus,
        summary: str | None = None,
        metrics: Mapping[str, Any] | None = None,
        attachments: Iterable[Path | str] = (),
        run_id: str | None = None,
        idempotency_key: str | None = None,
    ) -> Report:
        """Submits Markdown, or as a `Path` any file. Inside `with client.run()` it joins that run."""
        fields = {
            "title": title,
            "type": type.upper(),
            "status": status.upper(),
            "summary": summary,
            "metrics": dict(metrics) if metrics else None,
        }
        input: Json = fields | self._context(run_id, idempotency_key)
        with Uploads(self._connection, input) as uploads:
            input["attachments"] = [{"filePath": uploads.send(file)} for file in attachments] or None
            if isinstance(content, Path):
                mutation, input["filePath"] = "reportSubmitFile", uploads.send(content)
            else:
                mutation, input["content"] = "reportSubmit", content
            report = self._connection.mutate(mutation, input, "report { id filePath viewUrl }")["report"]
        return Report(report["id"], report["filePath"], report["viewUrl"])

    def report_issue(
        self,
        *,
        summary: str,
        detail: str,
        kind: IssueKind,
        severity: IssueSeverity = "medium",
        tool_name: str | None = None,
        run_id: str | None = None,
        idempotency_key: str | None = None,
    ) -> Issue:
        """Puts a problem in the operators' Inbox. Inside `with client.run()` it joins that run."""
        fields = {
            "summary": summary,
            "detail": detail,
            "kind": kind.upper(),
            "severity": severity.upper(),
            "toolName": tool_name,
        }
        input = fields | self._context(run_id, idempotency_key)
        filed = self._connection.mutate("issueReport", input, "issue { id occurrenceCount resolutionNote }")
        return Issue(*filed["issue"].values())

    def check_in(self, *, run_id: str | None = None) -> CheckIn:
        """What the agent has not yet seen. Inside `with client.run()`, it comes again if the block raises."""
        input = self._context(run_id, None) | {"idempotencyKey": None}
        return CheckIn(**self._connection.mutate("checkIn", input, "checkIn { paused text }")["checkIn"])

    def post_message(
        self, content: str, *, run_id: str | None = None, idempotency_key: str | None = None
    ) -> int:
        """Writes in the workspace's chat, where `@user` tags every operator. Returns the message's number."""
        input = {"content": content} | self._context(run_id, idempotency_key)
        seq: int = self._connection.mutate("agentMessagePost", input, "message { seq }")["message"]["seq"]
        return seq

    def signal(
        self,
        kind: SignalKind,
        item_kind: ItemKind,
        item_name: str,
        *,
        count: int = 1,
        detail: str | None = None,
        run_id: str | None = None,
        idempotency_key: str | None = None,
    ) -> None:
        """Counts an event for a definition's health, such as a skill's use or a guardrail's block."""
        about = {"kind": kind.upper(), "itemKind": item_kind.upper(), "itemName": item_name}
        signals = [about | {"count": count, "detail": detail}]
        self._connection.mutate(
            "signalsRecord", {"signals": signals} | self._context(run_id, idempotency_key)
        )

    @contextmanager
    def run(self, *, workflow: str | None = None, worker: str | None = None) -> Iterator[Run]:
        """Records the block as a run, which fails if the block raises."""
        input = self._speaker | {"workflow": workflow, "worker": worker, "idempotencyKey": new_key()}
        started = self._connection.mutate("runStart", input, "run { id } token")
        # Under a run's token the server gives that run and no new token. Whoever started it ends it.
        run = Run(self._connection, started["run"]["id"], is_ours=started["token"] is not None)
        outer = _open_run.set((self, run))
        try:
            with run.ending():
                yield run
        finally:
            _open_run.reset(outer)

    def execute(self, query: str, **variables: Any) -> Json:
        """The `data` of any GraphQL operation. It is sent once, since it may not be safe to repeat."""
        return self._connection.execute(query, variables)

    def _context(self, run_id: str | None, idempotency_key: str | None) -> Json:
        if run_id is None and (opened := _open_run.get()) and opened[0] is self:
            run_id = opened[1].id
        return self._speaker | {"runId": run_id, "idempotencyKey": idempotency_key or new_key()}
