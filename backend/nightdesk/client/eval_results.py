"""Reads the result files of eval tools. Only figures are kept: prompts and outputs stay on the machine."""

import json
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import IO, NamedTuple

from nightdesk.client.connection import Connection, Json
from nightdesk.client.errors import Refused


class EvalResult(NamedTuple):
    name: str | None
    pass_rate: float
    cases: int | None
    ran_at: datetime | None


def read_eval_result(saved: IO[bytes], file: Path | None) -> EvalResult | None:
    """None where it is no eval tool's. Its path, `file`, gives a name where its text does not."""
    saved.seek(0)
    try:
        document = json.load(saved)
    except (ValueError, RecursionError):
        return None
    folders = [folder.name for folder in file.absolute().parents[:2]] if file else []
    match document:
        case {"results": {"stats": dict(stats)} as summary}:
            described = _text(document.get("config"), "description")
            return _promptfoo(stats, described or next(iter(folders), None), _time(summary, "timestamp"))
        case {"run_summary": dict(summary)}:
            return _skill_benchmark(summary, document.get("metadata"), folders)
    return None


def send_eval_result(result: EvalResult, names: Json, connection: Connection) -> bool:
    """Whether a synced eval has its name."""
    ran_at = result.ran_at and result.ran_at.isoformat()
    input = {"eval": result.name, "passRate": result.pass_rate, "cases": result.cases, "ranAt": ran_at}
    return bool(connection.mutate("evalResultRecord", names | input, "evalIsSynced")["evalIsSynced"])


def _promptfoo(stats: dict[str, object], name: str | None, ran_at: datetime | None) -> EvalResult:
    # A case that ended in an error did not pass. Early versions count those among the failures.
    match stats.get("successes"), stats.get("failures"), stats.get("errors", 0):
        case int(passed), int(failed), int(errors) if min(passed, failed, errors) >= 0:
            if cases := passed + failed + errors:
                return EvalResult(name, passed / cases, cases, ran_at)
            raise Refused("INVALID", "These promptfoo results hold no cases.")
    raise Refused("INVALID", "These promptfoo results do not count successes and failures in results.stats.")


def _skill_benchmark(summary: dict[str, object], metadata: object, folders: list[str]) -> EvalResult:
    # The other half of a benchmark is its baseline: the same cases with no skill, or with the old one.
    match summary.get("with_skill", summary.get("new_skill")):
        case {"pass_rate": {"mean": int(rate) | float(rate)}} if 0 <= rate <= 1:
            return EvalResult(_skill_name(metadata, folders), rate, None, _time(metadata, "timestamp"))
    raise Refused("INVALID", "This benchmark has no run_summary.with_skill.pass_rate.mean from 0 to 1.")


def _skill_name(metadata: object, folders: list[str]) -> str | None:
    # Where it is given no name, the tool writes a placeholder in angle brackets.
    if (name := _text(metadata, "skill_name")) and not name.startswith("<"):
        return name
    return next((name.removesuffix("-workspace") for name in folders if name.endswith("-workspace")), None)


def _text(section: object, key: str) -> str | None:
    value = section.get(key) if isinstance(section, dict) else None
    return value.strip() if isinstance(value, str) else None


def _time(section: object, key: str) -> datetime | None:
    if not (written := _text(section, key)):
        return None
    with suppress(ValueError):
        time = datetime.fromisoformat(written)
        return time if time.tzinfo else time.replace(tzinfo=UTC)
    raise Refused("INVALID", f"The {key} of these results is not an ISO 8601 time.")
