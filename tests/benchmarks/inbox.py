"""The Inbox with a long history: `uv run python -m tests.benchmarks.inbox`."""

import statistics

from tests.benchmarks.harness import bench, timed
from tests.benchmarks.reports import milliseconds

MESSAGES, RESOLVED = 1_000_000, 100_000

FILE = """mutation($input: IssueReportInput!) {
  issueReport(input: $input) { issue { id } userErrors { message } } }"""
RESOLVE = "mutation($id: ID!) { issueResolve(input: {issueId: $id}) { issue { id } userErrors { message } } }"
READ = "mutation($input: ChatReadInput!) { chatRead(input: $input) { userErrors { message } } }"
FIELDS = "id kind severity status summary detail toolName occurrenceCount lastSeenAt agent { name }"
QUERIES = {
    "The badge": "{ inbox { issueCount mentionCount } }",
    "The Inbox": f"""{{ inbox {{ issueCount mentionCount unread {{ workspaceId count }}
      issues {{ {FIELDS} }} mentions {{ id seq authorName content }} }} }}""",
    "The newest 50 issues": f'{{ workspace(slug: "default") {{ issues {{ nodes {{ {FIELDS} }} }} }} }}',
}


def issue(name):
    return {"summary": f"The tool {name} fails", "detail": "It gave no answer. " * 10}


def add_history(desk, agent):
    """Messages that the admin has read, a tenth of them tagging the admin, and issues that they resolved."""
    user_id, here = desk.admin.graphql("{ viewer { id } }")["id"], f"'{desk.workspace_id}'"
    desk.sql(
        f"UPDATE messages SET seq = seq + {MESSAGES}",
        f"UPDATE tags SET seq = seq + {MESSAGES}",
        f"UPDATE chats SET last_seq = last_seq + {MESSAGES}",
        # The rows are valid by construction, and checking a million references would take a minute.
        "SET session_replication_role = replica",
        f"""INSERT INTO messages (id, created_at, workspace_id, seq, agent_id, author_name, content)
        SELECT 'msg_' || lpad(n::text, 22, '0'), now() - interval '1 day', {here}, n, '{agent.id}',
               'Sentinel', 'All is well tonight.' FROM generate_series(1, {MESSAGES}) n""",
        f"""INSERT INTO tags (tagged_id, workspace_id, seq, message_id)
        SELECT '{user_id}', {here}, n, 'msg_' || lpad(n::text, 22, '0')
        FROM generate_series(1, {MESSAGES}, 10) n""",
        f"""INSERT INTO issues (id, workspace_id, agent_id, signature, kind, severity, status, summary,
            detail, occurrence_count, is_regression, resolved_by_id,
            created_at, opened_at, last_seen_at, updated_at, resolved_at)
        SELECT 'iss_' || lpad(n::text, 22, '0'), {here}, '{agent.id}', md5(n::text), 'API', 'LOW', 'RESOLVED',
               'An old issue', 'It was mended.', 1, false, '{user_id}', t, t, t, t, t
        FROM generate_series(1, {RESOLVED}) n, LATERAL (SELECT now() - n * interval '1 minute' AS t) times""",
        "VACUUM ANALYZE",
    )
    desk.admin.graphql(READ, input={"workspaceId": desk.workspace_id, "seq": MESSAGES})


def fill(agent):
    for number in range(50):
        agent.tool("report_issue", **issue(f"waiting{number}"), kind="api")
        agent.tool("post_message", content=f"@user question {number}")


def with_history(fresh):
    """The two servers take turns, so that a busy moment slows both."""
    with bench() as old:
        agent = old.agent("Sentinel")
        fill(agent)
        add_history(old, agent)
        for desk in (fresh, old):
            assert desk.admin.graphql(QUERIES["The badge"]) == {"issueCount": 50, "mentionCount": 50}
        print(f"With no history, then with {MESSAGES:,} messages and {RESOLVED:,} resolved issues:")
        for name, query in QUERIES.items():
            turns = [[milliseconds(desk, query, {}) for desk in (fresh, old)] for _ in range(110)]
            before, after = map(statistics.median, zip(*turns[10:], strict=True))
            print(
                f"{name:<58} median {before:8.2f} ms, then {after:.2f}: {after / before:.2f} times (goal: 2)"
            )


def main():
    with bench() as fresh:
        agent = fresh.agent("Sentinel")
        fill(agent)
        with_history(fresh)
        timed("File a repeat", lambda _: agent.graphql(FILE, input=issue("waiting0") | {"kind": "API"}))


if __name__ == "__main__":
    main()
