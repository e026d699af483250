"""Keeps a workspace's copy of a folder current."""

import time
from collections.abc import Iterator
from pathlib import Path
from threading import Event

import watchfiles

from nightdesk.client.errors import NightdeskError, Unavailable
from nightdesk.client.syncing.applying import Applier, Handled
from nightdesk.client.syncing.uploading import FolderSync, Synced
from nightdesk.definitions.walk import may_define

# Some mounts send no events, and a server can be restored from a backup.
RESYNC_SECONDS = 60
RETRY_SECONDS = 2
EDITS_SECONDS = 0.75

_NEVER_SCANNED = {".git", "node_modules", ".venv", "__pycache__"}


def follow(
    folder: FolderSync, stop: Event, *, force: bool = False, applier: Applier | None = None
) -> Iterator[Synced | Handled | Exception]:
    """Syncs now and after each change, until `stop`. A failure is yielded, and does not end it."""
    sent, due, folder_id, edits_due = None, 0.0, None, 0.0
    for changed in _ticks(folder.root.resolve(), stop):
        if applier and folder_id and time.monotonic() >= edits_due:
            try:
                for handled in applier.apply_approved(folder_id):
                    due = 0.0
                    yield handled
            except NightdeskError:
                # A sync tells what is wrong, and finds the folder's id again if that has changed.
                folder_id, due = None, min(due, time.monotonic() + RETRY_SECONDS)
            edits_due = time.monotonic() + EDITS_SECONDS
        is_due = time.monotonic() >= due
        if not (changed or is_due):
            continue
        pause = RESYNC_SECONDS
        try:
            scanned = folder.read()
            if scanned == sent and not is_due:
                continue
            sent = None
            synced = folder.send(scanned, force=force)
            # Forcing was for the folder as it stood, and not for whatever happens to it later.
            sent, force, folder_id = scanned, False, synced.folder_id
            yield synced
        except (NightdeskError, OSError) as error:
            pause = RETRY_SECONDS if isinstance(error, Unavailable | OSError) else pause
            yield error
        due = time.monotonic() + pause


def _ticks(root: Path, stop: Event) -> Iterator[bool]:
    """Whether anything changed, several times a second. The first comes once changes are being noticed."""

    def matters(change: watchfiles.Change, path: str) -> bool:
        if _NEVER_SCANNED.intersection(Path(path).parts[len(root.parts) :]):
            return False
        # Any file can matter by being there, as a skill's script does.
        return change is not watchfiles.Change.modified or may_define(path) or path.endswith(".gitignore")

    while not stop.is_set():
        try:
            for changes in watchfiles.watch(
                root,
                watch_filter=matters,
                debounce=300,
                step=25,
                stop_event=stop,
                rust_timeout=250,
                yield_on_timeout=True,
                ignore_permission_denied=True,
            ):
                yield bool(changes)
                if (watchfiles.Change.deleted, str(root)) in changes or not root.is_dir():
                    break
        except (OSError, RuntimeError):
            # The system has no watches left, or cannot watch this folder: look at it now and then.
            pass
        if not stop.wait(RETRY_SECONDS):
            yield True
