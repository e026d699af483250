"""The commands that open the database."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from nightdesk.cli.messages import fail
from nightdesk.cli.options import Apply, ApplyPrivileged, DataDir
from nightdesk.cli.sync import Watch, require_folder
from nightdesk.client.credentials import find_data_dir

if TYPE_CHECKING:
    from nightdesk.settings import Settings


def serve(
    data_dir: DataDir = None,
    host: Annotated[str | None, typer.Option(help="The address to listen on. Default: 127.0.0.1.")] = None,
    port: Annotated[int | None, typer.Option(help="0 picks a free one. Default: 8420.")] = None,
    demo: Annotated[bool, typer.Option("--demo", help="Add a workspace of sample activity.")] = False,
    no_worker: Annotated[bool, typer.Option("--no-worker", help="Leave jobs to `nightdesk worker`.")] = False,
    workers: Annotated[
        int | None, typer.Option(metavar="N", help="How many processes share the work. Default: 1.")
    ] = None,
    watch: Annotated[
        list[Path] | None,
        typer.Option(metavar="DIR", help="Keep a folder's definitions synced to `default`. Can be repeated."),
    ] = None,
    apply: Apply = False,
    apply_privileged: ApplyPrivileged = False,
) -> None:
    """Start the database, the API, the web app and a worker."""
    if (apply or apply_privileged) and not watch:
        fail("Edits are written to a watched folder: name one with --watch DIR.")
    for folder in watch or []:
        require_folder(folder)
    with _hosting(data_dir, host=host, port=port, workers=workers) as settings:
        from nightdesk.cli.hosting.serving import serve_desk

        serve_desk(
            settings, demo=demo, with_worker=not no_worker, watch=Watch(watch or [], apply, apply_privileged)
        )


def worker(data_dir: DataDir = None) -> None:
    """Run a worker alone, beside `serve --no-worker`."""
    with _hosting(data_dir) as settings:
        from nightdesk.cli.hosting.working import work_alone

        work_alone(settings)


def reset_password(
    handle: Annotated[str, typer.Argument(help="Whose password is lost.")], data_dir: DataDir = None
) -> None:
    """Print a one-time link for a user to set a new password."""
    with _hosting(data_dir) as settings:
        from nightdesk.cli.hosting.recovery import sign_in_link

        typer.echo(sign_in_link(settings, handle))


def backup(
    file: Annotated[Path, typer.Argument(help="The zip file to write.")], data_dir: DataDir = None
) -> None:
    """Copy the database, files and key into one file. Nightdesk may be running."""
    with _hosting(data_dir, must_finish=True) as settings:
        from nightdesk.cli.hosting.backups import write_backup

        write_backup(settings, file)


def restore(
    file: Annotated[Path, typer.Argument(help="What `nightdesk backup` wrote.")], data_dir: DataDir = None
) -> None:
    """Restore a backup. It fills a new data folder, or the empty database of the settings."""
    with _hosting(data_dir, must_finish=True) as settings:
        from nightdesk.cli.hosting.backups import read_backup

        read_backup(settings, file)


def doctor(data_dir: DataDir = None) -> None:
    """Say what is wrong with this server, and how to mend it."""
    with _hosting(data_dir, must_finish=True) as settings:
        from nightdesk.cli.hosting.doctor import is_healthy

        raise typer.Exit(0 if is_healthy(settings) else 1)


@contextmanager
def _hosting(data_dir: Path | None, *, must_finish: bool = False, **options: object) -> Iterator["Settings"]:
    from nightdesk.cli.hosting.stopping import stoppable
    from nightdesk.infra.errors import StartError

    with stoppable():
        from nightdesk.infra.logs import set_up_logs
        from nightdesk.settings import load_settings

        try:
            settings = load_settings(data_dir=find_data_dir(data_dir), **options)
            set_up_logs(settings.log_format, settings.log_level)
            yield settings
        except KeyboardInterrupt:
            if must_finish:
                fail("Interrupted before the end.")
        except StartError as error:
            fail(str(error))
        except OSError as error:
            fail(f"Cannot use {error.filename}: {error.strerror}." if error.filename else str(error))
