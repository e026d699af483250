"""The data folder, and the file in it that lets commands on the server's machine go without set-up."""

import json
import os
from pathlib import Path
from typing import NamedTuple

from nightdesk.client.private_files import write_private

FILE_NAME = "credentials.json"


class Credentials(NamedTuple):
    url: str
    token: str

    def __repr__(self) -> str:
        return f"Credentials(url={self.url!r})"


def find_data_dir(given: Path | str | None = None) -> Path:
    if chosen := given or os.environ.get("NIGHTDESK_DATA_DIR"):
        return Path(chosen).expanduser().absolute()
    if os.name == "posix" and os.geteuid() == 0:
        return Path("/var/lib/nightdesk")
    from platformdirs import user_data_path

    return user_data_path("nightdesk")


def read_credentials(data_dir: Path) -> Credentials | None:
    """None where the file is missing, unreadable or not what the server writes."""
    try:
        stored = json.loads((data_dir / FILE_NAME).read_bytes())
    except (OSError, ValueError):
        return None
    match stored:
        case {"url": str(url), "token": str(token)}:
            return Credentials(url, token)
    return None


def write_credentials(data_dir: Path, credentials: Credentials) -> None:
    write_private(data_dir / FILE_NAME, json.dumps(credentials._asdict(), indent=2) + "\n")
