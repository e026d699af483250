"""The `nightdesk` command."""

import sys


def main() -> None:
    # `run` stands before every wrapped job, and Typer alone takes longer to load than all of the wrapper.
    if sys.argv[1:2] == ["run"]:
        from nightdesk.cli.run import run

        sys.exit(run(sys.argv[2:]))

    from nightdesk.cli.commands import app

    app(prog_name="nightdesk")
