"""`nightdesk scan`: a folder's definitions and what is wrong with them, with no server."""

import json
import sys
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from nightdesk.cli.messages import warn
from nightdesk.cli.options import Exclude, Loose

if TYPE_CHECKING:
    from nightdesk.definitions import Scan

_HAS_PROBLEMS, _NOT_A_FOLDER = 1, 2
_NAME_WIDTH = 40
_SKIPPED_SHOWN = 3
_COLOURS = {
    "problem": "red",
    "broken": "red",
    "warning": "yellow",
    "fragile": "yellow",
    "unchecked": "yellow",
}


def scan(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="The folder to read.")] = Path(),
    as_json: Annotated[bool, typer.Option("--json", help="Print the whole result as JSON.")] = False,
    loose: Loose = False,
    exclude: Exclude = None,
    verbose: Annotated[
        bool, typer.Option("--verbose", "-v", help="Show notes and every skipped path.")
    ] = False,
) -> None:
    """List a folder's agent definitions and their problems.

    Exits 1 where a definition would not load, and 2 where the folder cannot be read.
    """
    from nightdesk import definitions

    try:
        result = definitions.scan(folder, exclude=exclude or (), loose=loose)
    except OSError as error:
        warn(inert(f"cannot scan {folder}: {error.strerror}"))
        raise typer.Exit(_NOT_A_FOLDER) from None

    if as_json:
        # ASCII only, so that control characters are escaped here too.
        typer.echo(json.dumps({**asdict(result), "secrets": result.secrets}, indent=2))
    else:
        sections = (
            _table(result),
            _findings(result, verbose),
            _remarks(result, verbose),
            _totals(result, verbose),
        )
        report = "\n\n".join(filter(None, map("\n".join, sections)))
        # A pipe on Windows is not UTF-8, and cannot take every name.
        typer.echo(report.encode(sys.stdout.encoding, "backslashreplace").decode(sys.stdout.encoding))
        if not result.items and not loose:
            typer.echo("For a collection of agents outside any tool's folder, add --loose.")
    if any(finding.severity is definitions.Severity.PROBLEM for _, finding in result.findings):
        raise typer.Exit(_HAS_PROBLEMS)


def _table(result: "Scan") -> Iterator[str]:
    rows = [("KIND", "NAME", "TOOL", "STATUS", "FILE")] if result.items else []
    for item in result.items:
        path = inert(item.path) + " (personal)" * item.personal
        rows.append((item.kind, _shortened(inert(item.name)), item.tool, item.status, path))
    widths = [max(map(_width, column)) for column in zip(*rows, strict=True)]
    for *cells, path in rows:
        padded = [cell + " " * (width - _width(cell)) for cell, width in zip(cells, widths, strict=False)]
        yield "  ".join([*padded[:-1], _coloured(padded[-1]), path])


def _findings(result: "Scan", verbose: bool) -> Iterator[str]:
    # Problems last, beside the totals, where a long listing leaves them on the screen.
    findings = result.findings
    for severity in ["note"] * verbose + ["warning", "problem"]:
        for path, finding in findings:
            if finding.severity == severity:
                yield f"{inert(path)}:{finding.line}: {_coloured(severity)}: {inert(finding.message)}"


def _remarks(result: "Scan", verbose: bool) -> Iterator[str]:
    if result.secrets:
        yield inert(f"Secrets named: {', '.join(result.secrets)}")
    by_reason = defaultdict(list)
    for skipped in result.skipped:
        by_reason[skipped.reason].append(skipped.path)
    for reason, paths in by_reason.items():
        shown = paths if verbose else paths[:_SKIPPED_SHOWN]
        more = f" and {len(paths) - len(shown)} more" if len(paths) > len(shown) else ""
        yield inert(f"Skipped, {reason}: {', '.join(shown)}{more}")


def _totals(result: "Scan", verbose: bool) -> Iterator[str]:
    kinds = Counter(item.kind.value for item in result.items)
    yield ", ".join(counted(count, kind) for kind, count in kinds.items()) or "No definitions found."
    found = Counter(finding.severity.value for _, finding in result.findings)
    if kinds or found:
        totals = ", ".join(counted(found[severity], severity) for severity in ("problem", "warning", "note"))
        yield totals + " (--verbose shows notes)" * (found["note"] > 0 and not verbose)


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def _coloured(word: str) -> str:
    colour = _COLOURS.get(word.strip())
    return typer.style(word, fg=colour) if colour else word


def inert(text: str) -> str:
    """`text` with escapes for whatever could move the cursor, start a line or turn the writing direction."""
    if text.isprintable():
        return text
    return "".join(character if character.isprintable() else ascii(character)[1:-1] for character in text)


def _shortened(name: str) -> str:
    return name if len(name) <= _NAME_WIDTH else name[: _NAME_WIDTH - 3] + "..."


def _width(text: str) -> int:
    """In terminal columns."""
    if text.isascii():
        return len(text)
    letters = (letter for letter in text if not unicodedata.combining(letter))
    return sum(2 if unicodedata.east_asian_width(letter) in "WF" else 1 for letter in letters)
