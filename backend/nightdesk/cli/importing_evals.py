"""The part of `nightdesk import` that records an eval's result."""

import typer

from nightdesk.cli.messages import fail, warn
from nightdesk.cli.scan import counted, inert
from nightdesk.client.connection import Connection, Json
from nightdesk.client.eval_results import EvalResult, send_eval_result


def record_eval(result: EvalResult, name: str | None, names: Json, connection: Connection) -> None:
    if not (name := name or result.name):
        fail("These results do not say which eval they are of: name it with --eval.")
    is_synced = send_eval_result(result._replace(name=name), names, connection)
    cases = f" of {counted(result.cases, 'case')}" if result.cases else ""
    typer.echo(inert(f"Recorded {name}: {100 * result.pass_rate:.4g}%{cases} passed."))
    if not is_synced:
        warn("No synced eval has that name or description. Sync its folder, or name it with --eval.")
