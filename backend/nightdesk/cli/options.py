"""Options that several commands take."""

from pathlib import Path
from typing import Annotated

import typer

DataDir = Annotated[
    Path | None,
    typer.Option(help="The data folder. Default: NIGHTDESK_DATA_DIR, else this user's own.", metavar="DIR"),
]
