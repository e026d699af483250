"""`nightdesk import`: a file that another tool saved."""

import os
import shutil
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import IO, Annotated

import typer

from nightdesk.cli.agent_commands import Agent, Workspace, told_plainly
from nightdesk.cli.importing_evals import record_eval
from nightdesk.cli.messages import fail, warn
from nightdesk.cli.options import DataDir
from nightdesk.client.connection import Connection
from nightdesk.client.eval_results import read_eval_result
from nightdesk.client.importing import deliver_saved_run, read_saved_run

Name = Annotated[str | None, typer.Option(help="What this is a run of.", metavar="NAME")]

FORMATS = (
    "`claude -p --output-format json` or `stream-json`, `codex exec --json`, "
    "`promptfoo eval -o FILE.json`, or a skill's benchmark"
)


def import_file(
    file: Annotated[str, typer.Argument(help=f"The saved output of {FORMATS}; - for standard input.")],
    agent: Agent = None,
    workspace: Workspace = None,
    workflow: Name = None,
    worker: Name = None,
    model: Annotated[
        str | None, typer.Option(help="Codex's model, to price its tokens.", metavar="NAME")
    ] = None,
    eval_name: Annotated[
        str | None, typer.Option("--eval", help="The eval that these are results of.", metavar="NAME")
    ] = None,
    data_dir: DataDir = None,
) -> None:
    """Record a run from its saved output, or an eval's results. The same file counts once."""
    names = {"agent": agent, "workspace": workspace, "workflow": workflow, "worker": worker}
    with told_plainly(), _opened(file) as saved:
        connection = Connection.find(data_dir=data_dir, retries=2)
        # Each kind of file is tried in turn.
        if run := read_saved_run(saved, names, model):
            if url := deliver_saved_run(run, connection, warn):
                typer.echo(url)
        elif result := read_eval_result(saved, None if file == "-" else Path(file)):
            saved_at = datetime.fromtimestamp(os.fstat(saved.fileno()).st_mtime, UTC)
            record_eval(
                result._replace(ran_at=result.ran_at or saved_at),
                eval_name,
                {"agent": agent, "workspace": workspace},
                connection,
            )
        else:
            fail(f"{'Standard input' if file == '-' else file} is not the output of {FORMATS}.")


@contextmanager
def _opened(file: str) -> Iterator[IO[bytes]]:
    """A file that can be read more than once, even where a pipe was given."""
    try:
        source = sys.stdin.buffer if file == "-" else Path(file).open("rb")  # noqa: SIM115
    except OSError as error:
        fail(f"Cannot read {file}: {error.strerror}.")
    with source, tempfile.TemporaryFile() as copy:
        if not source.seekable():
            shutil.copyfileobj(source, copy)
            copy.seek(0)
        yield source if source.seekable() else copy
