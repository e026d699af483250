"""Every command. Each imports what is slow inside its own body, so that the others start fast."""

from typing import Annotated

import typer

from nightdesk.cli import agent_commands, importing, scan, server_commands, sync
from nightdesk.cli.calibrate import calibrate
from nightdesk.cli.run import run

app = typer.Typer(
    help="The desk where unattended AI agents report in.",
    no_args_is_help=True,
    add_completion=False,
    # Plain text: it is read in cron mail and CI logs as often as in a terminal.
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
)


def _print_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        typer.echo(f"nightdesk {version('nightdesk')}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    pass


app.command()(server_commands.serve)
app.command()(server_commands.worker)
app.command()(server_commands.reset_password)
app.command()(server_commands.doctor)
app.command()(server_commands.backup)
app.command()(server_commands.restore)
# Here for the list in --help: `main` calls it directly.
app.command("run", help=run.__doc__)(lambda: run([]))
app.command()(agent_commands.report)
app.command()(agent_commands.issue)
app.command("import")(importing.import_file)
app.command()(agent_commands.flush)
app.command()(scan.scan)
app.command()(calibrate)
app.command()(sync.sync)
