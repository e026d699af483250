"""Writes approved edits into the folder. The server only suggests: every check is made here, on the disk."""

import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import product
from pathlib import Path
from typing import NamedTuple

from nightdesk.client.connection import Json
from nightdesk.client.errors import Refused
from nightdesk.client.syncing.uploading import FolderSync
from nightdesk.definitions import Item, RuleFacts, Scan, Status
from nightdesk.definitions.editing.lines import EditError
from nightdesk.definitions.editing.privileges import privilege_in
from nightdesk.definitions.editing.rewriting import apply_edit, redacted_text, undo_edit

_ORDER = "id path undo before after lineEnds"


class Handled(NamedTuple):
    path: str
    undo: bool
    # WRITTEN, CONFLICT or HELD.
    outcome: str
    reason: str | None = None
    line_ends: str | None = None


@dataclass
class Applier:
    folder: FolderSync
    privileged: bool = False
    # Those that wait for `privileged`, which this process will never have.
    _held: set[str] = field(default_factory=set, init=False)
    # What was done and not yet reported, so that it is not done again when the server is back.
    _unreported: dict[str, Handled] = field(default_factory=dict, init=False)

    def apply_approved(self, folder_id: str) -> Iterator[Handled]:
        yield from self._report()
        input = {"folderId": folder_id, "privileged": self.privileged, "skip": sorted(self._held)}
        for order in self.folder.connection.mutate("editsFetch", input, f"orders {{ {_ORDER} }}")["orders"]:
            handled = self._unreported[order["id"]] = self._handle(order)
            if handled.outcome == "HELD":
                self._held.add(order["id"])
            yield from self._report()

    def _report(self) -> Iterator[Handled]:
        for edit_id, handled in list(self._unreported.items()):
            input = {"editId": edit_id, "undo": handled.undo, "outcome": handled.outcome}
            input |= {"reason": handled.reason, "lineEnds": handled.line_ends}
            # A refusal would come again, as where the edit's folder was removed meanwhile.
            with suppress(Refused):
                self.folder.connection.mutate("editSettle", input)
            del self._unreported[edit_id]
            yield handled

    def _handle(self, order: Json) -> Handled:
        try:
            return self._carry_out(order)
        except EditError as error:
            return Handled(order["path"], order["undo"], "CONFLICT", str(error))
        except OSError as error:
            return Handled(order["path"], order["undo"], "CONFLICT", f"cannot write it: {error.strerror}")

    def _carry_out(self, order: Json) -> Handled:
        path, undo, before, after = order["path"], order["undo"], order["before"], order["after"]
        scanned = self.folder.read()
        items = self._definitions_at(scanned, path)
        if undo and not items and self._is_sent(scanned, path):
            # The edit took the file's last definition away, or broke it.
            items = self._definitions_at(self.folder.read({path: before}), path)
        root = self.folder.root.resolve()
        file = (root / path).resolve()
        if not items or not file.is_relative_to(root):
            raise EditError("that path is not a definition inside the synced folder")

        data = file.read_bytes()
        if redacted_text(data) == (before if undo else after):
            return Handled(path, undo, "WRITTEN")
        if undo:
            result = undo_edit(data, before, after, order["lineEnds"] or "")
        else:
            result = apply_edit(data, before, after)
        crlf = b"\r" in data or b"\r" in result.data
        # A link and its file can have names of different kinds.
        for item, name in product(
            () if self.privileged else items, {path, file.relative_to(root).as_posix()}
        ):
            gate = isinstance(item.facts, RuleFacts) and item.facts.gate
            if what := privilege_in(name, item.kind, item.tool, before, after, gate=gate, crlf=crlf):
                return Handled(path, undo, "HELD", f"it changes {what}, which takes --apply-privileged")
        _replace(file, data, result.data)
        return Handled(path, undo, "WRITTEN", line_ends=result.line_ends)

    def _definitions_at(self, scanned: Scan, path: str) -> list[Item]:
        """Only what this process would itself send."""
        items = [item for item in scanned.items if item.path == path and item.status is not Status.UNCHECKED]
        return [item for item in items if self.folder.personal or not item.personal]

    def _is_sent(self, scanned: Scan, path: str) -> bool:
        files = [file.path for file in scanned.support_files if self.folder.personal or not file.personal]
        return path in files or any(path in item.aliases for item in scanned.items)


def _replace(file: Path, expected: bytes, data: bytes) -> None:
    """A reader sees the old file or the new, and never part of one."""
    held = file.stat()
    if not held.st_mode & 0o200:
        raise EditError("the file is read-only")
    handle, name = tempfile.mkstemp(dir=file.parent, prefix=".nightdesk-", suffix=".tmp")
    draft = Path(name)
    try:
        with os.fdopen(handle, "wb") as stream:
            stream.write(data)
            stream.flush()
            os.fsync(handle)
        made = draft.stat()
        if (made.st_uid, made.st_gid) != (held.st_uid, held.st_gid):
            shutil.chown(draft, held.st_uid, held.st_gid)
        shutil.copymode(file, draft)
        # The last look comes after all that is slow, so that a save in between is not overwritten.
        if file.read_bytes() != expected:
            raise EditError("the file changed while this edit was being written")
        draft.replace(file)
    finally:
        draft.unlink(missing_ok=True)
