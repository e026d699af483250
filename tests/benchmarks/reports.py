"""Lists, search and statistics at 10,000 and 1,000,000 reports: `uv run python -m tests.benchmarks.reports`.

Each size is a server of its own, with a year of reports from 300 agents. The two are timed in turns.
"""

import argparse
import base64
import statistics
import time
from dataclasses import replace
from datetime import UTC, datetime, timedelta

from tests.benchmarks.history import LARGE, desk_with

SMALL = replace(LARGE, runs=10_000)
ROUNDS = 15
PAGE = """query($filter: ReportFilter, $after: String) { workspace(slug: "default") {
  reports(first: 50, filter: $filter, after: $after) { totalCount pageInfo { hasNextPage endCursor } nodes {
    id type status title summary metrics automatic grade createdAt downloadUrl agent { id name } %s } } } }"""
SEARCH = PAGE % 'highlights(search: "WORDS") { title { text isMatch } excerpt { text isMatch } }'
STATS = """query($period: Period, $agent: ID) { workspace(slug: "default") {
  reportStats(period: $period, agentId: $agent) { total ungradedCount averageGrade shareGradedWithinDay
    byType { type count } byStatus { status count } gradeTrend { start averageGrade } } } }"""


def cases(agent):
    """By name: the goal, the query and its variables."""
    deep = f"{datetime.now(UTC) - timedelta(days=330)},rep_{'0' * 22}"
    filters = {
        "no filter": {},
        "agent": {"agentId": agent},
        "common type": {"type": "STANDUP"},
        "rare type": {"type": "AUDIT"},
        "common status": {"status": "OK"},
        "rare status": {"status": "CRITICAL"},
        "ungraded": {"graded": False},
        "graded": {"graded": True},
        "week": {"period": "WEEK"},
        "month": {"period": "MONTH"},
        "agent, status": {"agentId": agent, "status": "OK"},
        "type, status, ungraded, month": {
            "type": "STANDUP",
            "status": "OK",
            "graded": False,
            "period": "MONTH",
        },
    }
    for name, filter in filters.items():
        yield f"First page: {name}", 2, PAGE % "", {"filter": filter}
    for name in ("no filter", "common status"):
        after = base64.urlsafe_b64encode(deep.encode()).decode()
        yield f"Deep page: {name}", 2, PAGE % "", {"filter": filters[name], "after": after}
    searches = {"every": "check", "1 in 10": "zone3", "1 in 100": "host42", "1 in 1,000": "ticket7"}
    searches |= {"1 in 100,000": "once77", "none": "absent", "two words": "check zone3", "prefix": "ticket7*"}
    for name, words in searches.items():
        yield f"Search: {name}", 10, SEARCH.replace("WORDS", words), {"filter": {"search": words}}
    chosen = {"search": "zone3", "agentId": agent}
    yield "Search: 1 in 10, agent", 10, SEARCH.replace("WORDS", "zone3"), {"filter": chosen}
    for name, variables in {"all time": {}, "month": {"period": "MONTH"}, "agent": {"agent": agent}}.items():
        yield f"Statistics: {name}", 10, STATS, variables


def milliseconds(desk, query, variables):
    start = time.perf_counter()
    desk.admin.graphql(query, **variables)
    return (time.perf_counter() - start) * 1000


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition(":")[0])
    parser.add_argument("--seed", type=int, default=LARGE.seed)
    seed = parser.parse_args().seed
    with desk_with(replace(SMALL, seed=seed)) as small, desk_with(replace(LARGE, seed=seed)) as large:
        assert large.admin.graphql(STATS)["reportStats"]["total"] == LARGE.runs
        pairs = list(zip(cases(small.cast.agent.id), cases(large.cast.agent.id), strict=True))
        print(f"{'Median, in ms':<44}{SMALL.runs:>10,}{LARGE.runs:>12,}   ratio  goal")
        for (name, goal, query, few), (*_, many) in pairs:
            turns = [
                (milliseconds(small, query, few), milliseconds(large, query, many)) for _ in range(ROUNDS + 8)
            ]
            before, after = map(statistics.median, zip(*turns[8:], strict=True))
            verdict = "met" if after / before <= goal else "MISSED"
            print(
                f"{name:<44}{before:>10.1f}{after:>12.1f}{after / before:>8.2f}{goal:>6}  {verdict}",
                flush=True,
            )


if __name__ == "__main__":
    main()
