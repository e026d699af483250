"""The figures as Markdown."""

import os
import platform
import re
import subprocess
from pathlib import Path

import psutil

from nightdesk.infra.embedded.programs import find_program, silent
from tests.benchmarks.peers import measures, screens, work

METHOD = (
    f"Each product ran alone, on loopback, with the same client, on freshly vacuumed tables. Times are "
    f"medians, after a warm-up, of {measures.SAMPLE['rounds']} calls or {measures.SAMPLE['seconds']} seconds "
    f"of them; of {screens.COLD_LOADS} cold loads, {screens.ARRIVALS} arrivals and {measures.RESTARTS} "
    f"restarts. Of the {work.ISSUES:,} issues, {work.OPEN_ISSUES} are open and in the Inbox. Nightdesk "
    "checks a token on every call, and the peers run with sign-in off, as they do by default. "
    f"{work.DISTINCT_RUNS:,} runs are distinct, and the others repeat them under other ids and times. "
    "Nightdesk takes them all by OTLP; Phoenix takes the distinct ones so, and its rows are copied in SQL."
)


def markdown(trials, figures, versions, rounds):
    """`figures[trial][product]` has a figure for each of the trial's rows."""
    lines = ["| Work | Nightdesk | Peer | Ratio | Goal | |", "|---|--:|--:|--:|--:|---|"]
    for key, trial in trials.items():
        for place, row in enumerate(trial.rows):
            peers = {name: own[place] for name, own in figures[key].items()}
            ours = peers.pop("Nightdesk")
            theirs = "; ".join(f"{name} {_shown(figure, row.unit)}" for name, figure in peers.items())
            cells = [row.title, _shown(ours, row.unit), theirs, *judged(row, ours, peers.values())]
            lines.append(f"| {' | '.join(cells)} |")
    lines += ["", f"{', '.join(versions)}. {machine()}, Chromium {screens.browser_version()}.", "", METHOD]
    lines += ["", f"Each figure, a peer's too, is that product's best of {rounds} rounds."]
    notes = [f"- **{trial.rows[0].title}.** {trial.note}" for trial in trials.values() if trial.note]
    if notes and len(versions) > 1:
        lines += ["", "Where the work is not like for like:", "", *notes]
    return "\n".join(lines)


def better(row, one, other):
    """A busy neighbour only ever slows a product, so its best round is the nearest to the truth."""
    return (max if _is_rate(row) else min)(one, other)


def judged(row, ours, theirs):
    """The ratio to the better peer, the goal and the verdict. A ratio is rounded down."""
    if row.unit == "script":
        is_met = ours.gzipped_kb <= row.goal and ours.is_served_compressed
        return "", f"{row.goal} kB, compressed", _verdict(is_met)
    if not theirs:
        return "", f"{row.goal}x", ""
    ratio = ours / max(theirs) if _is_rate(row) else min(theirs) / ours
    return f"{int(ratio * 10) / 10}x", f"{row.goal}x", _verdict(ratio >= row.goal)


def machine():
    cpus = Path("/proc/cpuinfo")
    named = re.search(r"model name\s*: (.*)", cpus.read_text()) if cpus.exists() else None
    postgres = subprocess.check_output([find_program("postgres", None, silent), "--version"], text=True)
    return (
        f"{os.cpu_count()} cores of {named[1] if named else platform.machine()}, "
        f"{psutil.virtual_memory().total / 2**30:.0f} GiB, {platform.system()}; "
        f"Python {platform.python_version()}, PostgreSQL {postgres.split()[2]}"
    )


def _is_rate(row):
    return row.unit.endswith("a second")


def _verdict(is_met):
    return "met" if is_met else "MISSED"


def _shown(figure, unit):
    if unit == "script":
        return f"{figure.gzipped_kb:,.0f} kB, served {'' if figure.is_served_compressed else 'un'}compressed"
    return f"{figure:,.{0 if figure >= 100 else 1 if figure >= 10 else 2}f} {unit}"
