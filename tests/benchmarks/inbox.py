"""From an agent's call to its row in a browser, and the Inbox with a long history:
`uv run python -m tests.benchmarks.inbox`."""

import shutil
import statistics
import time

from playwright.sync_api import sync_playwright

from nightdesk.api.http.spa import BUNDLE
from tests.benchmarks.harness import bench, timed
from tests.benchmarks.reports import milliseconds
from tests.support.web import npm

# The best time that Paperclip 2026.916.1 took from a write to a visible row, on two shared cores.
PAPERCLIP_MS = 1100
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
# Settles with the time of the first frame that has the text, once that frame is painted.
WATCH = """(text) => { window.seen = new Promise((resolve) => {
  const list = document.querySelector("main");
  const observer = new MutationObserver(() => {
    if (![...list.querySelectorAll("h2")].some((title) => title.textContent === text)) return;
    observer.disconnect();
    requestAnimationFrame(() => setTimeout(() => resolve(Date.now())));
  });
  observer.observe(list, { childList: true, subtree: true, characterData: true });
}); }"""


def issue(name):
    return {"summary": f"The tool {name} fails", "detail": "It gave no answer. " * 10}


def to_the_screen(desk, page, agent, label, rounds=30):
    times = []
    for number in range(3 + rounds):
        values = issue(f"{label}{number}")
        page.evaluate(WATCH, values["summary"])
        start = time.time() * 1000
        filed = agent.tool("report_issue", **values, kind="api")
        times.append(page.evaluate("seen") - start)
        desk.admin.graphql(RESOLVE, id=filed["issue_id"])
        page.get_by_role("heading", name=values["summary"], exact=True).wait_for(state="detached")
        time.sleep(0.2)
    median = statistics.median(times[3:])
    print(
        f"{'From report_issue to a painted row, ' + label + ' Inbox':<58} median {median:8.2f} ms   "
        f"{median / PAPERCLIP_MS:.3f} of Paperclip's recorded time (goal: 0.1)"
    )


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


def in_a_browser(desk, agent):
    if not (BUNDLE / "index.html").exists():
        npm("run", "build")
    with sync_playwright() as playwright:
        program = shutil.which("chromium") or shutil.which("chromium-browser")
        page = playwright.chromium.launch(executable_path=program).new_page()
        page.goto(desk.server.sign_in_link)
        page.get_by_role("heading", name="Nothing needs you").wait_for()
        to_the_screen(desk, page, agent, "empty")
        fill(agent)
        to_the_screen(desk, page, agent, "busy")


def writes(desk, agent):
    def file(name):
        return agent.graphql(FILE, input=issue(name) | {"kind": "API"})["issue"]["id"]

    ids = []
    timed("File a new issue", lambda number: ids.append(file(f"new{number}")), 40)
    timed("Resolve", lambda number: desk.admin.graphql(RESOLVE, id=ids[number]), 40)
    timed("File a repeat", lambda _: file("waiting0"))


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
    with bench() as desk:
        agent = desk.agent("Sentinel")
        in_a_browser(desk, agent)
        writes(desk, agent)
    with bench() as fresh:
        fill(fresh.agent("Sentinel"))
        with_history(fresh)


if __name__ == "__main__":
    main()
