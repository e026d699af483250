"""Lists, search and statistics at 10,000 and 1,000,000 reports: `uv run python -m tests.benchmarks.reports`.

Each size is a server of its own, with a year of reports from 50 agents. The two are timed in turns.
"""

import asyncio
import base64
import statistics
import time
from datetime import UTC, datetime, timedelta

import asyncpg

from tests.benchmarks.harness import bench

SMALL, LARGE = 10_000, 1_000_000
ROUNDS = 15
PAGE = """query($filter: ReportFilter, $after: String) { workspace(slug: "default") {
  reports(first: 50, filter: $filter, after: $after) { totalCount pageInfo { hasNextPage endCursor } nodes {
    id type status title summary metrics automatic grade createdAt downloadUrl agent { id name } %s } } } }"""
SEARCH = PAGE % 'highlights(search: "WORDS") { title { text isMatch } excerpt { text isMatch } }'
STATS = """query($period: Period, $agent: ID) { workspace(slug: "default") {
  reportStats(period: $period, agentId: $agent) { total ungradedCount averageGrade shareGradedWithinDay
    byType { type count } byStatus { status count } gradeTrend { start averageGrade } } } }"""

REPORTS = """
INSERT INTO reports (id, created_at, workspace_id, agent_id, type, status, title, summary, file_path,
  file_size, metrics, automatic, grade, first_graded_at)
SELECT 'rep_' || lpad(n::text, 22, '0'), at, '{workspace}', (ARRAY{agents})[1 + n % 50],
  CASE WHEN a < .7 THEN 'STANDUP' WHEN a < .85 THEN 'SUMMARY' WHEN a < .93 THEN 'RESEARCH'
    WHEN a < .98 THEN 'DELIVERY' WHEN a < .995 THEN 'INCIDENT' ELSE 'AUDIT' END,
  CASE WHEN b < .8 THEN 'OK' WHEN b < .92 THEN 'INFO' WHEN b < .99 THEN 'WARNING' ELSE 'CRITICAL' END,
  'Service check ' || n, 'All five services answer.', 'reports/' || n || '.md', 2000, '{{"errors": 0}}',
  c < .2, CASE WHEN c > .6 THEN 1 + n % 5 END, CASE WHEN c > .6 THEN at + interval '30 hours' * a END
FROM (SELECT n, now() - interval '365 days' * (1 - n::float / {size}) AS at,
  random() a, random() b, random() c FROM generate_series(1, {size}) n) dice"""
# A word in every report, and words in a tenth, a hundredth and a thousandth of them, and in one.
TEXTS = """
INSERT INTO report_texts
SELECT 'rep_' || lpad(n::text, 22, '0'), array_to_tsvector(words), array_to_string(words, ' ')
FROM (SELECT n, ARRAY['check', 'answer', 'zone' || floor(random() * 10), 'host' || floor(random() * 100),
  'ticket' || floor(random() * 1000), 'once' || n % 100000] AS words
  FROM generate_series(1, {size}) n) dice"""


async def load(database_url, **values):
    """Indexes and keys are made again after the rows are in, which is several times faster."""
    db = await asyncpg.connect(database_url)
    tables = "('reports'::regclass, 'report_texts'::regclass)"
    indexes = await db.fetch(
        f"SELECT indexrelid::regclass::text, pg_get_indexdef(indexrelid) FROM pg_index "
        f"WHERE indrelid IN {tables} AND NOT indisunique"
    )
    keys = await db.fetch(
        f"SELECT conrelid::regclass::text, conname, pg_get_constraintdef(oid) FROM pg_constraint "
        f"WHERE conrelid IN {tables} AND contype = 'f'"
    )
    for statement in [
        "SET work_mem = '256MB'; SET maintenance_work_mem = '256MB'; SELECT setseed(0.3)",
        *(f"DROP INDEX {name}" for name, _ in indexes),
        *(f"ALTER TABLE {table} DROP CONSTRAINT {name}" for table, name, _ in keys),
        REPORTS.format(**values),
        TEXTS.format(**values),
        *(definition for _, definition in indexes),
        *(f"ALTER TABLE {table} ADD CONSTRAINT {name} {definition}" for table, name, definition in keys),
        "VACUUM ANALYZE",
    ]:
        await db.execute(statement)
    await db.close()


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


def fill(desk, size):
    agents = [desk.agent(f"Agent {number}").id for number in range(50)]
    asyncio.run(load(desk.database_url, workspace=desk.workspace_id, agents=agents, size=size))
    assert desk.admin.graphql(STATS)["reportStats"]["total"] == size
    return list(cases(agents[0]))


def milliseconds(desk, query, variables):
    start = time.perf_counter()
    desk.admin.graphql(query, **variables)
    return (time.perf_counter() - start) * 1000


def main():
    with bench() as small, bench() as large:
        pairs = list(zip(fill(small, SMALL), fill(large, LARGE), strict=True))
        print(f"{'Median, in ms':<44}{SMALL:>10,}{LARGE:>12,}   ratio  goal")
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
