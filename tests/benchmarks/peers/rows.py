"""The table's rows, in the order of measuring: reads come first, so that they meet the stated sizes."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from tests.benchmarks.peers import measures, screens, work

PHOENIX, PAPERCLIP = ("Phoenix",), ("Paperclip",)
MOST_SCRIPT_KB = 150


class Row(NamedTuple):
    title: str
    unit: str
    goal: int
    """How many times better than the better peer; for script, the most kB."""


class Trial(NamedTuple):
    peers: tuple[str, ...]
    measure: Callable
    """Takes a product, and returns a figure for each row."""
    rows: list[Row]
    note: str = ""
    """Where the work is not like for like."""


TRIALS = {
    "runs": Trial(
        PHOENIX,
        lambda product: (measures.newest_runs(product), measures.newest_runs(product, connections=16)),
        [
            Row(f"Newest 50 runs among {work.RUNS:,}, {measures.RUN_FIELDS} fields", "ms", 10),
            Row("The same at 16 connections", "a second", 20),
        ],
        "A run is a root span in Phoenix, with its trace's cost. The fields are as many, and alike.",
    ),
    "search": Trial(
        PHOENIX,
        lambda product: tuple(measures.search(product, n) for n in (work.COMMON_WORDS, work.RARE_WORDS)),
        [
            Row(f"Search, a word in {work.RUNS // work.COMMON_WORDS} runs, the newest 50", "ms", 10),
            Row(f"Search, a word in {work.RUNS // work.RARE_WORDS} runs", "ms", 10),
        ],
        "Phoenix looks for a substring in its root spans' output. Nightdesk looks for a word in an index of "
        "the runs' reports.",
    ),
    "run": Trial(PHOENIX, measures.one_run, [Row("One run with its 5 steps", "ms", 5)]),
    "days": Trial(
        PHOENIX,
        measures.days,
        [Row("30 days of runs and cost a day", "ms", 10)],
        "Phoenix answers two time series in one request.",
    ),
    "issues": Trial(
        PAPERCLIP,
        lambda product: (measures.newest_issues(product), measures.newest_issues(product, connections=8)),
        [
            Row(f"Newest 50 issues among {work.ISSUES:,}", "ms", 4),
            Row("The same at 8 connections", "a second", 4),
        ],
        "Paperclip's REST API sends 71 fields an issue, many of them empty. Nightdesk is asked for all 20 "
        "of its own. No two of Paperclip's requests are the same, since it shares those that are.",
    ),
    "badge": Trial(
        PAPERCLIP,
        measures.badge,
        [Row("Inbox badge", "ms", 4)],
        "Nightdesk's counts open issues and tags. Paperclip's counts approvals, failed runs and requests to "
        "join, of which there are none.",
    ),
    "load": Trial(
        PHOENIX + PAPERCLIP,
        screens.cold_load,
        [Row("Cold load of the Inbox", "ms", 5), Row("Its script, gzipped", "script", MOST_SCRIPT_KB)],
        "Phoenix has no inbox, so its list of spans stands in.",
    ),
    "arrival": Trial(
        PAPERCLIP, screens.arrival, [Row("From an agent's call to its row in a browser", "ms", 10)]
    ),
    "grade": Trial(
        PHOENIX,
        measures.grade,
        [Row("Grade a run", "ms", 5)],
        "Phoenix annotates the root span, and Nightdesk grades the run's report.",
    ),
    "file": Trial(
        PAPERCLIP,
        lambda product: tuple(
            measures.file_and_resolve(product, way, "filing") for way in ("file", "file_by_tool")
        ),
        [Row("File an issue by GraphQL", "ms", 4), Row("File an issue by MCP", "ms", 4)],
        "Paperclip is called by REST in both rows, and as its operator, since it has no agents here.",
    ),
    "resolve": Trial(
        PAPERCLIP,
        partial(measures.file_and_resolve, way="file", timed="resolving"),
        [Row("Resolve an issue", "ms", 4)],
    ),
    "otlp": Trial(
        PHOENIX,
        measures.intake,
        [
            Row("OTLP in batches of 100, until readable", "spans a second", 20),
            Row("The same, with every automatic report written", "spans a second", 10),
        ],
        f"{len(measures.NEW_RUNS) * work.SPANS_A_RUN:,} further spans, one export after another. Phoenix "
        "writes no reports, so it has one figure for both rows. It keeps every attribute of a span, and "
        "Nightdesk those that it reads.",
    ),
    "restart": Trial(
        PHOENIX + PAPERCLIP,
        measures.restart_and_memory,
        [
            Row("Restart to first answer", "ms", 2),
            Row("Idle memory, after a restart", "MiB", 2),
            Row("Idle memory, once agents have called", "MiB", 2),
        ],
        "Each restart includes the product's PostgreSQL, and Nightdesk's includes Valkey. Memory is what all "
        f"processes but PostgreSQL's hold resident, {measures.IDLE_SECONDS} seconds after a call. "
        "Agents send Phoenix an export, Paperclip an issue, and Nightdesk both, the issue by MCP.",
    ),
}
