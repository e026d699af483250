"""What the commands share."""

from contextlib import suppress
from pathlib import Path
from typing import Annotated, NoReturn

import typer

DataDir = Annotated[
    Path | None,
    typer.Option(help="The data folder. Default: NIGHTDESK_DATA_DIR, else this user's own.", metavar="DIR"),
]


def warn(message: str) -> None:
    # With nowhere to write, the exit code must still be the right one.
    with suppress(OSError):
        typer.echo(f"nightdesk: {' '.join(message.splitlines())}", err=True)


def fail(message: str) -> NoReturn:
    warn(message)
    raise typer.Exit(1)
