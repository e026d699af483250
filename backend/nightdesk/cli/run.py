"""`nightdesk run`. It reads its own arguments, in order to start fast."""

import argparse
import re
from collections.abc import Sequence

from nightdesk.cli.messages import warn
from nightdesk.client.credentials import find_data_dir
from nightdesk.client.wrapper.wrapping import wrap

NAMES = {
    "agent": "Who this is. An agent's token decides it.",
    "workspace": "Where the agent is. Default: the token's, else `default`.",
    "workflow": "The workflow that this is a run of.",
    "worker": "The worker that this is a run of.",
}


def run(arguments: Sequence[str]) -> int:
    """Run a command as a run. Its input, output, signals and exit code pass through."""
    parser = argparse.ArgumentParser(
        "nightdesk run", usage="%(prog)s [OPTIONS] -- COMMAND...", description=run.__doc__, allow_abbrev=False
    )
    for name, meaning in NAMES.items():
        parser.add_argument(f"--{name}", metavar="NAME", help=meaning)
    parser.add_argument("--timeout", type=_seconds, metavar="TIME", help="Stop it after 90, 90s, 15m, 2h...")
    parser.add_argument("--model", metavar="NAME", help="Codex's model, where the command does not name it.")
    parser.add_argument("--data-dir", metavar="DIR", help="Where credentials.json and the spool are.")
    parser.add_argument("command", nargs=argparse.REMAINDER, help="The command and its arguments.")
    given = parser.parse_args(arguments)
    command = given.command[1:] if given.command[:1] == ["--"] else given.command
    if not command:
        parser.error("give a command to run, after --")
    names = {name: getattr(given, name) for name in NAMES}
    return wrap(
        command,
        names=names,
        timeout=given.timeout,
        model=given.model,
        data_dir=find_data_dir(given.data_dir),
        warn=warn,
    )


def _seconds(duration: str) -> float:
    found = re.fullmatch(r"(\d{1,9}(?:\.\d+)?)([smhd]?)", duration)
    if not found or not float(found[1]):
        raise argparse.ArgumentTypeError("give a time above zero, such as 90, 90s, 15m or 2h")
    return float(found[1]) * {"m": 60, "h": 3600, "d": 86_400}.get(found[2], 1)
