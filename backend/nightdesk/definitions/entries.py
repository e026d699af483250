"""A scan as the entries that a sync uploads, within the limits that the server holds them to."""

import json
from dataclasses import fields, is_dataclass
from hashlib import sha256
from typing import Any

from nightdesk.definitions.model import Item, Severity, SupportFile

# A list or a label past these is cut, so that one odd file cannot hold up its whole folder.
MAX_LIST, MAX_LABEL = 1000, 2000

Entry = dict[str, Any]

_WHOLE = {"content", "key", "path", "aliases"}
_RENAMED = {"facts": "traits", "type": "skill_type"}


def entry_of(scanned: Item | SupportFile) -> Entry:
    """Its `digest` changes whenever anything else in it does."""
    entry: Entry = _plain(scanned)
    entry.pop("version", None)
    if len(scanned.findings) > MAX_LIST:
        gravest = sorted(scanned.findings, key=lambda finding: list(Severity).index(finding.severity))
        entry["findings"] = _plain(tuple(gravest))
    return entry | {"digest": sha256(json.dumps(entry).encode()).hexdigest()[:32]}


def _plain(value: Any, whole: bool = False) -> Any:
    if type(value) is str:
        return value if whole else value[:MAX_LABEL]
    if isinstance(value, tuple):
        return [_plain(each, whole) for each in value[:MAX_LIST]]
    if is_dataclass(value):
        return {
            _RENAMED.get(field.name, field.name): _plain(each, field.name in _WHOLE)
            for field in fields(value)
            if (each := getattr(value, field.name)) is not None
        }
    return value
