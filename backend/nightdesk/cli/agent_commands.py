"""The commands that agents and scripts call. They go through the API."""

import json
import os
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Annotated, Any

import typer

from nightdesk.cli.messages import fail, warn
from nightdesk.cli.options import DataDir
from nightdesk.client import Client, NightdeskError, NotConfigured, Unavailable
from nightdesk.client.client import IssueKind, IssueSeverity, ReportStatus, ReportType
from nightdesk.client.connection import Connection, Json, new_key
from nightdesk.client.credentials import find_data_dir
from nightdesk.client.excerpt import clip
from nightdesk.client.wrapper.enclosures import ENCLOSURES, Method, enclose
from nightdesk.client.wrapper.spool import Spool
from nightdesk.client.wrapper.wrapping import is_wrapped

Agent = Annotated[
    str | None, typer.Option(help="Who this is. An agent's or a run's token decides it.", metavar="NAME")
]
Workspace = Annotated[
    str | None, typer.Option(help="Where the agent is. Default: the token's, else `default`.", metavar="SLUG")
]
IdempotencyKey = Annotated[
    str | None, typer.Option(help="The same call with the same key counts once.", metavar="KEY")
]

LARGEST_REPORT = 10 * 1024 * 1024
LONGEST_TITLE = 255
# What stands before the first heading may be front matter or a code block, where `#` starts a comment.
_NOT_PROSE = re.compile(r"\A---\n.*?^---$|^ {0,3}(```|~~~).*?(?:^ {0,3}\1|\Z)", re.DOTALL | re.MULTILINE)
_HEADING = re.compile(r"^ {0,3}#{1,6}[ \t]+(\S.*)$|^ {0,3}(\S.*)\n {0,3}=+[ \t]*$", re.MULTILINE)


def report(
    file: Annotated[str, typer.Argument(help="Any file, or - for Markdown on standard input.")],
    agent: Agent = None,
    workspace: Workspace = None,
    title: Annotated[
        str | None, typer.Option(help="Default: the first heading, else the file's name.")
    ] = None,
    type: Annotated[ReportType, typer.Option(case_sensitive=False)] = "summary",
    status: Annotated[ReportStatus, typer.Option(case_sensitive=False)] = "info",
    summary: Annotated[str | None, typer.Option(help="One line for lists.")] = None,
    metrics: Annotated[str | None, typer.Option(help="Figures, as a JSON object.", metavar="JSON")] = None,
    attach: Annotated[
        list[Path] | None, typer.Option(help="A file that goes with it. Repeat it for more.", metavar="FILE")
    ] = None,
    idempotency_key: IdempotencyKey = None,
    data_dir: DataDir = None,
) -> None:
    """Submit a file as a report, and print its URL."""
    content = _content_of(file)
    name = "Report" if file == "-" else Path(file).stem
    title = title or title_of(content if isinstance(content, str) else "", name)
    submitted = _send(
        "submit_report",
        {"agent": agent, "workspace": workspace, "data_dir": data_dir},
        idempotency_key,
        title=title,
        content=content,
        type=type,
        status=status,
        summary=summary,
        metrics=None if metrics is None else _json_object(metrics),
        attachments=attach or (),
    )
    typer.echo(submitted.view_url)


def issue(
    summary: Annotated[str, typer.Argument(help="One line that says what is wrong.")],
    agent: Agent = None,
    workspace: Workspace = None,
    detail: Annotated[str | None, typer.Option(help="What happened, or - for standard input.")] = None,
    kind: Annotated[IssueKind, typer.Option(case_sensitive=False)] = "other",
    severity: Annotated[IssueSeverity, typer.Option(case_sensitive=False)] = "medium",
    tool: Annotated[str | None, typer.Option(help="The tool that fails.", metavar="NAME")] = None,
    idempotency_key: IdempotencyKey = None,
    data_dir: DataDir = None,
) -> None:
    """Put a problem in the operators' Inbox, and print its id."""
    filed = _send(
        "report_issue",
        {"agent": agent, "workspace": workspace, "data_dir": data_dir},
        idempotency_key,
        summary=summary,
        detail=(_read(detail) if detail == "-" else detail) or summary,
        kind=kind,
        severity=severity,
        tool_name=tool,
    )
    typer.echo(filed.id)
    if filed.operator_note:
        warn(f"Reported {filed.occurrence_count} times. An operator's last note: {filed.operator_note}")


def flush(
    any_token: Annotated[
        bool, typer.Option("--all", help="Also send runs made with other tokens, using this one.")
    ] = False,
    data_dir: DataDir = None,
) -> None:
    """Deliver the runs spooled while the server was away."""
    with told_plainly():
        spool = Spool(find_data_dir(data_dir), Connection.find(data_dir=data_dir))
        typer.echo(f"Runs delivered: {spool.deliver(warn, any_token=any_token)}")
    if others := spool.waiting(any_token=True):
        typer.echo(f"Runs that wait for another token: {len(others)}")


def _send(method: Method, speaker: Json, key: str | None, **arguments: object) -> Any:
    """Inside `nightdesk run`, what finds no server is left to the wrapper, and the command ends well."""
    arguments["idempotency_key"] = key or new_key()
    folder = os.environ.get(ENCLOSURES) if is_wrapped() else None
    # As the wrapper will name it, so that a call that got through unanswered is seen to be the same.
    run_id = os.environ.get("NIGHTDESK_RUN_ID") or None if folder else None
    with told_plainly():
        try:
            return getattr(Client(**speaker), method)(**arguments, run_id=run_id)
        except (NotConfigured, Unavailable):
            if not folder:
                raise
            enclose(Path(folder), method, arguments)
    warn("The server is away, so this goes out later, with its run.")
    raise typer.Exit


def title_of(content: str, fallback: str) -> str:
    found = _HEADING.search(_NOT_PROSE.sub("", re.sub("\r\n?", "\n", content)))
    words = (found[1] or found[2]).split() if found else []
    if words and not words[-1].strip("#"):
        words.pop()
    return clip(" ".join(words) or fallback, LONGEST_TITLE)


def _content_of(file: str) -> str | Path:
    """Markdown and what a pipe holds are sent inline. Any other file is uploaded as it is."""
    path = Path(file)
    if file == "-" or not path.is_file():
        return _read(file)
    with suppress(UnicodeDecodeError, OSError):
        if path.suffix.lower() in ("", ".md", ".markdown", ".txt") and path.stat().st_size <= LARGEST_REPORT:
            return path.read_bytes().decode("utf-8-sig")
    return path


def _read(file: str) -> str:
    source = "Standard input" if file == "-" else file
    try:
        with sys.stdin.buffer if file == "-" else Path(file).open("rb") as stream:
            data = stream.read(LARGEST_REPORT + 1)
        if len(data) > LARGEST_REPORT:
            fail(f"{source} is over the limit of 10 MB.")
        return data.decode("utf-8-sig")
    except OSError as error:
        fail(f"Cannot read {file}: {error.strerror}.")
    except UnicodeDecodeError as error:
        fail(f"{source} is not UTF-8 text: see byte {error.start}.")


def _json_object(text: str) -> dict[str, object]:
    with suppress(ValueError):
        if isinstance(value := json.loads(text), dict):
            return value
    raise typer.BadParameter('give a JSON object, such as {"errors": 2}', param_hint="--metrics")


@contextmanager
def told_plainly() -> Iterator[None]:
    try:
        yield
    except (NightdeskError, OSError) as error:
        fail(str(error))
