"""The scanner's findings on an edit's result, where the rest of its folder is not at hand."""

import re
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from nightdesk.definitions.model import Finding, Kind, Scan, Tool
from nightdesk.definitions.scanner import scan

# These depend on other files.
_OF_THE_FOLDER = {"missing-file", "name-clash", *(f"unknown-{kind}" for kind in Kind)}
_TOOL_FOLDERS = ".claude", ".agents", ".codex", ".gemini", ".cursor", ".github", ".opencode"
_IN_A_PLUGIN = re.compile(r"(?:^|/)((?:agents|commands|workflows)/.*)")


def findings_on(
    folder: str, path: str, kind: Kind, tool: Tool, before: str, after: str
) -> list[Finding] | None:
    """None where the file is a definition only through other files, as one that is imported."""
    with TemporaryDirectory() as empty:
        for place in _places(re.sub(r"^\.*$|/", "_", folder), path):
            if any((i.kind, i.tool) == (kind, tool) for i in _scan(empty, place, before).items):
                found = _scan(empty, place, after).findings
                return [finding for _, finding in found if finding.code not in _OF_THE_FOLDER]
    return None


def _places(folder: str, path: str) -> Iterator[str]:
    """Where the file may lie. The synced folder can itself be a tool's, or a plugin."""
    yield f"{folder}/{path}"
    yield from (f"{above}/{folder}/{path}" for above in _TOOL_FOLDERS)
    yield from (f"{above}/{path}" for above in _TOOL_FOLDERS)
    if in_plugin := _IN_A_PLUGIN.search(path):
        yield f".claude/{in_plugin[1]}"
    yield f".claude/agents/{path}"


def _scan(empty: str, place: str, text: str) -> Scan:
    return scan(Path(empty), edits={place: text})
