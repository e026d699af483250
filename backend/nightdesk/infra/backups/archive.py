"""A backup is a zip file: `manifest.json`, `tables/…`, `files/…` and `secret.key`."""

import os
import tempfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path
from typing import IO, Literal
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile

from pydantic import BaseModel, ValidationError

from nightdesk.infra.errors import StartError
from nightdesk.infra.files.folder import sync_folder

MANIFEST = "manifest.json"
SECRET_KEY = "secret.key"


class TableCopy(BaseModel):
    columns: list[str]
    rows: int


class Manifest(BaseModel):
    layout: Literal[1] = 1
    release: str
    made_at: datetime
    # The last migration that the database had.
    revision: str
    tables: dict[str, TableCopy]
    sequences: dict[str, int]


def new_entry(archive: ZipFile, name: str) -> IO[bytes]:
    # Its size is not known ahead, and may pass 4 GB.
    return archive.open(name, "w", force_zip64=True)


@contextmanager
def writing(path: Path) -> Iterator[ZipFile]:
    """The file appears whole or not at all, and only its owner can read it."""
    if path.exists():
        raise StartError(f"{path} exists already. Choose another name.")
    if not path.parent.is_dir():
        raise StartError(f"There is no folder {path.parent}.")
    descriptor, name = tempfile.mkstemp(dir=path.parent, prefix=f".{path.name}.")
    draft = Path(name)
    try:
        with os.fdopen(descriptor, "wb") as file:
            with ZipFile(file, "w", ZIP_DEFLATED, compresslevel=3) as archive:
                yield archive
            file.flush()
            os.fsync(descriptor)
        draft.rename(path)
        sync_folder(path.parent)
    finally:
        draft.unlink(missing_ok=True)


@contextmanager
def reading(path: Path) -> Iterator[tuple[ZipFile, Manifest]]:
    """Every checksum is verified first, so that a damaged backup changes nothing."""
    try:
        with ZipFile(path) as archive:
            manifest = Manifest.model_validate_json(archive.read(MANIFEST))
            if damaged := archive.testzip():
                raise BadZipFile(f"{damaged} fails its checksum")
    except (BadZipFile, KeyError, EOFError, zlib.error) as error:
        raise StartError(f"{path} is not a whole Nightdesk backup: {error}.") from None
    except ValidationError:
        raise StartError(f"{path} is not a backup of this Nightdesk or an earlier one.") from None
    with ZipFile(path) as archive:
        yield archive, manifest
