"""`nightdesk sync`, which `serve --watch` shares."""

from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, NamedTuple

import typer

from nightdesk.cli.messages import fail, warn
from nightdesk.cli.options import Apply, ApplyPrivileged, DataDir, Exclude, Loose
from nightdesk.cli.scan import counted, inert
from nightdesk.client.connection import Connection
from nightdesk.client.errors import NightdeskError, Refused

if TYPE_CHECKING:
    import asyncio
    from threading import Event

    from nightdesk.client.syncing.applying import Applier, Handled
    from nightdesk.client.syncing.uploading import FolderSync, Synced
    from nightdesk.definitions import Item, SupportFile

# No change to the folder can mend these.
_FINAL = ("UNAUTHENTICATED", "FORBIDDEN", "NOT_FOUND")
_WAYS_OUT = {
    "force": "If that is right, run `nightdesk sync --force` on it.",
    "name": "Give this one its own with `nightdesk sync --name`, or replace the other with `--force`.",
}
TIMEOUT_SECONDS = 300


class Watch(NamedTuple):
    """The folders that `serve` follows, and which edits it writes to them."""

    folders: list[Path]
    apply: bool
    privileged: bool


def sync(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="The folder to send.")] = Path(),
    workspace: Annotated[
        str | None, typer.Option(metavar="SLUG", help="Default: the key's, else `default`.")
    ] = None,
    watch: Annotated[bool, typer.Option("--watch", help="Keep running, and send each change.")] = False,
    apply: Apply = False,
    apply_privileged: ApplyPrivileged = False,
    name: Annotated[
        str | None,
        typer.Option("--name", metavar="NAME", help="Its name in the workspace. Default: its own."),
    ] = None,
    personal: Annotated[
        bool, typer.Option("--personal", help="Also send personal files, such as settings.local.json.")
    ] = False,
    force: Annotated[
        bool, typer.Option("--force", help="Send it even if it is empty, or another folder has its name.")
    ] = False,
    loose: Loose = False,
    exclude: Exclude = None,
    data_dir: DataDir = None,
) -> None:
    """Send a folder's agent definitions to a workspace. Their secrets are redacted.

    Exits 0 once they are stored, whether or not they have problems.
    """
    from threading import Event

    from nightdesk.client.syncing.uploading import FolderSync

    require_folder(folder)
    try:
        connection = Connection.find(data_dir=data_dir, timeout=TIMEOUT_SECONDS, retries=0 if watch else 2)
        syncing = FolderSync(connection, folder, workspace, name, personal, loose, exclude or [])
        applier = _applier(syncing, apply, apply_privileged)
        if not watch:
            return _sync_once(syncing, applier, force=force)
        with suppress(KeyboardInterrupt):
            _watch(syncing, applier, Event(), force=force)
    except (NightdeskError, OSError) as error:
        fail(_explained(folder, error))


def require_folder(folder: Path) -> None:
    if not folder.is_dir():
        fail(inert(f"{folder} is not a folder, so nothing was sent."))


async def keep_synced(watched: Watch, url: str, token: str, ready: "asyncio.Event") -> None:
    """Follows each folder from a thread of its own, through the API, until it is cancelled."""
    import asyncio
    from threading import Event, Thread

    def watch(folder: Path) -> None:
        from nightdesk.client.syncing.uploading import FolderSync

        syncing = FolderSync(Connection(url, token, timeout=TIMEOUT_SECONDS), folder)
        try:
            _watch(syncing, _applier(syncing, watched.apply, watched.privileged), stop)
        except Refused as error:
            warn(_explained(folder, error))

    await ready.wait()
    stop = Event()
    threads = [Thread(target=watch, args=[folder], daemon=True) for folder in watched.folders]
    for thread in threads:
        thread.start()
    try:
        await asyncio.Future()
    finally:
        stop.set()
        for thread in threads:
            thread.join(timeout=1)


def _applier(syncing: "FolderSync", apply: bool, privileged: bool) -> "Applier | None":
    from nightdesk.client.syncing.applying import Applier

    return Applier(syncing, privileged) if apply or privileged else None


def _sync_once(syncing: "FolderSync", applier: "Applier | None", *, force: bool) -> None:
    synced = syncing.send(syncing.read(), force=force)
    _tell(syncing, synced, first=True)
    while applier and (edits := list(applier.apply_approved(synced.folder_id))):
        for handled in edits:
            _tell_of_edit(handled)
        _tell(syncing, syncing.send(syncing.read()), first=False)


def _tell_of_edit(handled: "Handled") -> None:
    what = f"{'the undoing of ' * handled.undo}an edit to {handled.path}"
    if handled.reason:
        warn(inert(f"Did not write {what}: {handled.reason}."))
    else:
        typer.echo(inert(f"Wrote {what}."))


def _watch(syncing: "FolderSync", applier: "Applier | None", stop: "Event", *, force: bool = False) -> None:
    from nightdesk.client.syncing.applying import Handled
    from nightdesk.client.syncing.watching import follow

    first, trouble = True, None
    for outcome in follow(syncing, stop, force=force, applier=applier):
        if isinstance(outcome, Refused) and outcome.code in _FINAL:
            raise outcome
        if isinstance(outcome, Handled):
            _tell_of_edit(outcome)
        elif isinstance(outcome, Exception):
            if trouble != (trouble := _explained(syncing.root, outcome)) and not stop.is_set():
                warn(f"{trouble} Still watching.")
        elif first or trouble or outcome.added or outcome.changed or outcome.removed:
            _tell(syncing, outcome, first=first)
            if first:
                typer.echo(f"Watching it for changes{', and writing approved edits' if applier else ''}.")
            first, trouble = False, None


def _tell(syncing: "FolderSync", synced: "Synced", *, first: bool) -> None:
    scan = synced.scan
    read: list[Item | SupportFile] = [*scan.items, *scan.support_files]
    kept = {each.path for each in read if each.personal and not syncing.personal}
    problems = sum(finding.severity == "problem" for path, finding in scan.findings if path not in kept)
    items = sum(syncing.personal or not item.personal for item in scan.items)
    counts = {"added": synced.added, "changed": synced.changed, "removed": synced.removed}
    news = ", ".join(f"{count:,} {what}" for what, count in counts.items() if count) or "none changed"
    typer.echo(
        inert(f"Synced {syncing.root}: {counted(items, 'item')} ({news}), {counted(problems, 'problem')}.")
    )
    if not first:
        return
    if kept:
        typer.echo(f"Left out {counted(len(kept), 'personal file')}, which `sync --personal` would send.")
    if problems or scan.skipped:
        typer.echo("`nightdesk scan` lists the problems, and the paths that were skipped.")


def _explained(folder: Path, error: Exception) -> str:
    cause = error.strerror if isinstance(error, OSError) else str(error).rstrip(".")
    way_out = (
        _WAYS_OUT.get(error.field or "") if isinstance(error, Refused) and error.code == "CONFLICT" else None
    )
    return inert(f"{folder} was not synced: {cause}. {way_out or ''}".rstrip())
