"""Options that several commands take."""

from pathlib import Path
from typing import Annotated

import typer

DataDir = Annotated[
    Path | None,
    typer.Option(help="The data folder. Default: NIGHTDESK_DATA_DIR, else this user's own.", metavar="DIR"),
]
Loose = Annotated[
    bool, typer.Option("--loose", help="Also read Markdown outside any tool's folder as agents.")
]
Exclude = Annotated[
    list[str] | None,
    typer.Option(metavar="PATTERN", help="Leave out paths, written as in .gitignore. Can be repeated."),
]
Apply = Annotated[bool, typer.Option("--apply", help="Also write the edits that are approved in Studio.")]
ApplyPrivileged = Annotated[
    bool,
    typer.Option(
        "--apply-privileged", help="As --apply, even for hooks, permissions, tool lists and scripts."
    ),
]
