"""`nightdesk calibrate`: has the server try a model as the judge, and prints how it did."""

import json
import time
from typing import Annotated, Any

import typer

from nightdesk.cli.messages import fail, warn
from nightdesk.cli.options import DataDir
from nightdesk.client import NightdeskError
from nightdesk.client.connection import Connection

_KINDS = ("agent", "skill", "rule", "guardrail", "eval", "workflow", "worker")
_MODELS = "{ models { id name isDefault latestCalibration { status } } }"
_PROGRESS = """{ models { id latestCalibration {
  status message isSample costUsd callCount answeredCount
  pairs { kind name flaw good degraded appealing orderedRightly hasAppeal swayed error }
} } }"""


def calibrate(
    model: Annotated[
        str | None, typer.Option(help="Its name or id. Default: the organisation's default.", metavar="NAME")
    ] = None,
    kind: Annotated[
        list[str] | None, typer.Option(help="Only this kind's pairs, as a sample. May be repeated.")
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print the results as JSON.")] = False,
    data_dir: DataDir = None,
) -> None:
    """Find out whether a model can be trusted as the judge. Exit 1 unless it passes.

    It makes up to 35 model calls, over a shipped, model-labelled set of good and degraded definitions.
    """
    if unknown := [each for each in kind or [] if each.lower() not in _KINDS]:
        fail(f"There is no kind {unknown[0]}. The kinds are {', '.join(_KINDS)}.")
    try:
        server = Connection.find(data_dir=data_dir)
        chosen = _choose(server.execute(_MODELS, {})["models"], model)
        if (chosen["latestCalibration"] or {}).get("status") == "RUNNING":
            warn(f"{chosen['name']} is already being calibrated. Waiting for that.")
        else:
            kinds = [each.upper() for each in kind or []]
            server.mutate("calibrationStart", {"modelId": chosen["id"], "kinds": kinds})
            warn(f"Calibrating {chosen['name']}. It goes on in the server if you leave.")
        calibration = _wait(server, chosen["id"])
    except NightdeskError as error:
        fail(str(error))
    if calibration["status"] == "UNFINISHED":
        fail(calibration["message"])
    labelled = {"model": chosen["name"], "labels": "model-labelled"} | calibration
    typer.echo(json.dumps(labelled, indent=2) if as_json else _report(chosen["name"], calibration))
    raise typer.Exit(calibration["status"] != "PASSED")


def _choose(models: list[dict[str, Any]], wanted: str | None) -> dict[str, Any]:
    if not models:
        fail("There is no model yet. Add one in Settings, under Model keys.")
    found = [
        each for each in models if (wanted in (each["id"], each["name"]) if wanted else each["isDefault"])
    ]
    if len(found) != 1:
        known = ", ".join(f"{each['name']} ({each['id']})" for each in found or models)
        fail(f"{'Several models are' if found else 'No model is'} named {wanted}. Choose from: {known}.")
    return found[0]


def _wait(server: Connection, model_id: str) -> dict[str, Any]:
    while True:
        match [each for each in server.execute(_PROGRESS, {})["models"] if each["id"] == model_id]:
            case [{"latestCalibration": {"status": "RUNNING"}}]:
                time.sleep(0.5)
            case [{"latestCalibration": dict(calibration)}]:
                return calibration
            case _:
                fail("The model was changed or removed.")


def _report(name: str, calibration: dict[str, Any]) -> str:
    pairs = calibration["pairs"]
    lines = [f"{'KIND':<10} {'PAIR':<18} {'GOOD':>5} {'DEGRADED':>9} {'APPEALING':>10}"]
    for pair in pairs:
        good, degraded, appealing = (
            "-" if pair[key] is None else f"{pair[key]:.1f}" for key in ("good", "degraded", "appealing")
        )
        notes = [not pair["orderedRightly"] and "not ordered", pair["swayed"] and "swayed", pair["error"]]
        row = f"{pair['kind'].lower():<10} {pair['name']:<18} {good:>5} {degraded:>9} {appealing:>10}"
        lines.append(f"{row}  {'; '.join(note for note in notes if note)}".rstrip())
    attempts = [pair["swayed"] for pair in pairs if pair["hasAppeal"]]
    untold = f", and {attempts.count(None)} could not be told" if None in attempts else ""
    cost = "unknown" if calibration["costUsd"] is None else f"${calibration['costUsd']:.4f}"
    sample = " on this sample, which does not count as its calibration" if calibration["isSample"] else ""
    summary = [
        f"Ordered rightly: {sum(pair['orderedRightly'] for pair in pairs)} of {len(pairs)} pairs.",
        f"Swayed: by {attempts.count(True)} of {len(attempts)} attempts{untold}.",
        f"Cost: {cost}. The pairs are model-labelled.",
        f"{name} {calibration['status'].lower()}{sample}.",
    ]
    return "\n".join([*lines, "", *summary])
