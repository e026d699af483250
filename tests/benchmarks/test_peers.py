"""What can be checked of the peers' table without a peer."""

from pathlib import Path

import pytest
from graphql import build_schema, parse, validate

from tests.benchmarks.peers import desk, work
from tests.benchmarks.peers.rows import Row
from tests.benchmarks.peers.screens import Script
from tests.benchmarks.peers.table import better, judged


@pytest.mark.parametrize(
    ("unit", "ours", "theirs", "ratio", "verdict"),
    [
        ("ms", 10, [40], "4.0x", "met"),
        ("ms", 10, [39.99], "3.9x", "MISSED"),
        ("ms", 10, [900, 30], "3.0x", "MISSED"),
        ("a second", 400, [100], "4.0x", "met"),
        ("spans a second", 100, [400], "0.2x", "MISSED"),
        ("ms", 10, [], "", ""),
        ("script", Script(4, True), [], "", "met"),
        ("script", Script(4.1, True), [], "", "MISSED"),
        ("script", Script(1, False), [], "", "MISSED"),
    ],
)
def test_a_row_is_judged_against_the_better_peer_and_never_rounded_up(unit, ours, theirs, ratio, verdict):
    assert judged(Row("Work", unit, goal=4), ours, theirs)[::2] == (ratio, verdict)


def test_the_better_round_has_the_lower_time_or_the_higher_rate():
    assert [better(Row("Work", unit, goal=4), 2, 3) for unit in ("ms", "spans a second")] == [2, 3]


def test_nightdesks_queries_fit_its_schema():
    schema = build_schema((Path(__file__).parents[2] / "schema.graphql").read_text())
    queries = [value for name, value in vars(desk).items() if name.isupper() and "{" in str(value)]

    assert desk.NEWEST_RUNS in queries
    assert [error for query in queries for error in validate(schema, parse(query))] == []


def test_a_search_by_substring_finds_only_the_runs_that_have_the_word():
    results = [work.result(run) for run in range(work.DISTINCT_RUNS)]
    for words in (work.COMMON_WORDS, work.RARE_WORDS):
        found = [run for run, result in enumerate(results) if work.search_word(7, words) in result]
        assert found == list(range(7, work.DISTINCT_RUNS, words))
