"""Uploads what the server does not already hold of a folder."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum
from functools import cache
from hashlib import sha256
from pathlib import Path
from typing import Any, NamedTuple

from nightdesk.client.connection import Connection, Json
from nightdesk.client.errors import Unavailable
from nightdesk.definitions import Item, Scan, SupportFile, scan
from nightdesk.definitions.entries import entry_of
from nightdesk.definitions.sealing import Searched

# One to learn what is missing, one to send it, and two in case another sync comes between them.
_ROUNDS = 4


class Synced(NamedTuple):
    scan: Scan
    folder_id: str
    added: int
    changed: int
    removed: int


@dataclass
class FolderSync:
    connection: Connection
    root: Path
    workspace: str | None = None
    name: str | None = None
    personal: bool = False
    loose: bool = False
    exclude: list[str] = field(default_factory=list)
    # The digests that the server held at the last sync. Before the first, it is asked.
    _held: set[str] | None = field(default=None, init=False)
    _searched: Searched = field(default_factory=dict, init=False, repr=False)

    def read(self, edits: Mapping[str, str] | None = None) -> Scan:
        return scan(self.root, edits=edits, exclude=self.exclude, loose=self.loose, searched=self._searched)

    def send(self, scanned: Scan, *, force: bool = False) -> Synced:
        upload = upload_of(scanned, personal=self.personal)
        digests = {entry["digest"] for entries in upload.values() for entry in entries}
        unchanged = digests if self._held is None else digests & self._held
        for _ in range(_ROUNDS):
            news = {
                part: [entry for entry in entries if entry["digest"] not in unchanged]
                for part, entries in upload.items()
            }
            input = self._identity() | news | {"unchanged": sorted(unchanged), "force": force}
            reply = self.connection.mutate("folderSync", input, "missing folderId added changed removed")
            if not reply["missing"]:
                self._held = digests
                return Synced(scanned, reply["folderId"], reply["added"], reply["changed"], reply["removed"])
            unchanged = unchanged - set(reply["missing"])
        raise Unavailable("Another sync keeps changing this folder on the server.")

    def _identity(self) -> Json:
        if self.name:
            return {"workspace": self.workspace, "name": self.name}
        root = self.root.resolve()
        location = sha256(bytes(root)).hexdigest()[:32]
        return {"workspace": self.workspace, "name": root.name[:120].strip() or "root", "location": location}


def upload_of(scanned: Scan, *, personal: bool) -> dict[str, list[Json]]:
    parts: dict[str, Sequence[Item | SupportFile]] = {
        "items": scanned.items,
        "supportFiles": scanned.support_files,
    }
    return {
        part: [_as_graphql(entry_of(each)) for each in entries if personal or not each.personal]
        for part, entries in parts.items()
    }


def _as_graphql(value: Any) -> Any:
    if isinstance(value, dict):
        return {_camel_case(key): _as_graphql(each) for key, each in value.items()}
    if isinstance(value, list):
        return [_as_graphql(each) for each in value]
    return value.name if isinstance(value, Enum) else value


@cache
def _camel_case(name: str) -> str:
    return re.sub("_(.)", lambda match: match[1].upper(), name)
