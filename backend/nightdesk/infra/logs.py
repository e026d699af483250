"""Log lines as text or JSON. Each names the request or job that it came from."""

import asyncio
import json
import logging
from contextvars import ContextVar
from datetime import UTC, datetime

from nightdesk.infra.redaction import redact

REQUEST_ID: ContextVar[str | None] = ContextVar("request_id", default=None)
JOB_ID: ContextVar[str | None] = ContextVar("job_id", default=None)


def set_up_logs(format: str, level: str) -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(_Json() if format == "json" else _Text())
    # Libraries stay at warnings: below that they log URLs, which may be secrets.
    logging.basicConfig(handlers=[handler], level=logging.WARNING)
    logging.getLogger("nightdesk").setLevel(level.upper())
    logging.getLogger("arq.worker").addFilter(_is_no_cancellation)


def _is_no_cancellation(record: logging.LogRecord) -> bool:
    """ARQ takes a job that a shutdown cuts short for a failure, but its row stays, and it is done again."""
    return not (record.exc_info and isinstance(record.exc_info[1], asyncio.CancelledError))


def _fields(record: logging.LogRecord) -> dict[str, object]:
    """A call adds its own with `extra={"fields": …}`."""
    ids = {variable.name: value for variable in (REQUEST_ID, JOB_ID) if (value := variable.get())}
    return ids | getattr(record, "fields", {})


class _Text(logging.Formatter):
    def formatMessage(self, record: logging.LogRecord) -> str:
        fields = "".join(f" {name}={value}" for name, value in _fields(record).items())
        return f"{self.formatTime(record)} {record.levelname} {record.name}: {record.message}{fields}"

    def format(self, record: logging.LogRecord) -> str:
        return redact(super().format(record))


class _Json(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        line = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname.lower(),
            "logger": record.name,
            "message": redact(record.getMessage()),
            **_fields(record),
        }
        if record.exc_info:
            line["error"] = redact(self.formatException(record.exc_info))
        return json.dumps(line, default=str)
