"""Nightdesk's side: `nightdesk serve` on its defaults, with its embedded servers, signed in."""

import tempfile
import time
from contextlib import ExitStack, contextmanager
from importlib.metadata import version
from pathlib import Path

import psutil

from nightdesk.api.http.spa import BUNDLE
from nightdesk.infra.embedded import running_postgres
from tests.benchmarks.harness import Bench
from tests.benchmarks.peers import work
from tests.support.server import Server, eventually
from tests.support.web import npm

NEWEST_RUNS = """{ workspace(slug: "default") { runs(first: 50) { nodes {
  id traceId status workflow model createdAt startedAt finishedAt durationMs error failedStep stepCount
  inputTokens outputTokens costUsd agent { id name } } } } }"""
SEARCH = """query($word: String!) { workspace(slug: "default") { reports(first: 50, filter: {search: $word}) {
  nodes { id title status createdAt summary run { id traceId } } } } }"""
RUN = """query($id: ID!) { run(id: $id) { traceId startedAt durationMs costUsd steps(first: 50) { nodes {
  spanId parentSpanId name kind failed startedAt durationMs inputTokens outputTokens costUsd input output
  } } } }"""
GRADE = """mutation($input: ReportGradeInput!) {
  reportGrade(input: $input) { report { id grade } userErrors { message } } }"""
DAYS = '{ workspace(slug: "default") { runDays { date count succeeded failed costUsd } } }'
RUN_COUNT = '{ workspace(slug: "default") { runs { totalCount } } }'
REPORT_COUNT = '{ workspace(slug: "default") { reportStats { total } } }'
ISSUE = """id workspaceId agentId runId kind severity status summary detail cause signature toolName
  isRegression occurrenceCount createdAt openedAt lastSeenAt resolvedAt resolutionNote viewUrl"""
FILE = f"""mutation($input: IssueReportInput!) {{
  issueReport(input: $input) {{ issue {{ {ISSUE} }} userErrors {{ message }} }} }}"""
RESOLVE = f"""mutation($id: ID!) {{
  issueResolve(input: {{issueId: $id}}) {{ issue {{ {ISSUE} }} userErrors {{ message }} }} }}"""
RESOLVE_ALL = """mutation($id: ID!) {
  issuesResolveAll(input: {workspaceId: $id}) { userErrors { message } } }"""
NEWEST_ISSUES = f'{{ workspace(slug: "default") {{ issues(first: 50) {{ nodes {{ {ISSUE} }} }} }} }}'
BADGE = "{ inbox { issueCount mentionCount } }"


class Nightdesk:
    name = "Nightdesk"
    version = version("nightdesk")
    inbox_row = "main h2"

    def __init__(self, bench):
        self._bench, self._server, self._admin = bench, bench.server, bench.admin
        self._agent = bench.agent("Sentinel")
        self._sign_in_link, self._cookies = self._server.sign_in_link, None

    @classmethod
    @contextmanager
    def loaded(cls, *, runs, issues):
        if not (BUNDLE / "index.html").exists():
            npm("run", "build")
        with ExitStack() as stack:
            folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
            # Like the peers, it starts from compiled bytecode, whatever the caller's shell says.
            server = stack.enter_context(Server(folder, env={"PYTHONDONTWRITEBYTECODE": ""}))
            bench = Bench(server, stack.enter_context(running_postgres(folder)))
            desk = cls(bench)
            if runs:
                desk._load_runs()
            if issues:
                desk._load_issues()
            bench.sql("VACUUM ANALYZE", "CHECKPOINT")
            yield desk

    def _load_runs(self):
        for body in work.exports(range(work.RUNS), time.time()):
            self.export(body)
        eventually(lambda: self.reported_runs() == work.RUNS, 3600)

    def _load_issues(self):
        """A workspace holds 100 open issues, so the older ones are resolved on the way."""
        for number in range(work.ISSUES):
            if number % work.OPEN_ISSUES == 0:
                self._admin.graphql(RESOLVE_ALL, id=self._bench.workspace_id)
            self.file(number)

    def connect(self):
        return self._bench.connect(self._server.token)

    def export(self, body):
        assert self._admin.post("/v1/traces", body, **work.PROTOBUF) == b""

    def readable_spans(self):
        """A run is committed together with the spans that came with it."""
        return self._admin.graphql(RUN_COUNT)["runs"]["totalCount"] * work.SPANS_A_RUN

    def reported_runs(self):
        return self._admin.graphql(REPORT_COUNT)["reportStats"]["total"]

    def newest_runs(self, connection):
        return [(run["traceId"], run) for run in connection.graphql(NEWEST_RUNS)["runs"]["nodes"]]

    def search(self, word):
        found = self._admin.graphql(SEARCH, word=word)["reports"]["nodes"]
        return [(report["run"]["traceId"], report) for report in found]

    def steps(self, found):
        steps = self._admin.graphql(RUN, id=found["run"]["id"])["steps"]["nodes"]
        return [(step["output"], step) for step in steps]

    def grade(self, found, grade):
        return self._admin.graphql(GRADE, input={"reportId": found["id"], "grade": grade})["report"]["grade"]

    def days(self):
        return [(day["count"], day["costUsd"]) for day in self._admin.graphql(DAYS)["runDays"]]

    def file(self, number):
        summary, detail = work.issue(number)
        issue = self._agent.graphql(FILE, input={"summary": summary, "detail": detail, "kind": "API"})
        return issue["issue"]["id"]

    def file_by_tool(self, number):
        summary, detail = work.issue(number)
        return self._agent.tool("report_issue", summary=summary, detail=detail, kind="api")["issue_id"]

    def resolve(self, issue_id):
        issue = self._admin.graphql(RESOLVE, id=issue_id)["issue"]
        return issue["summary"], issue["status"] == "RESOLVED"

    def newest_issues(self, connection):
        return [issue["summary"] for issue in connection.graphql(NEWEST_ISSUES)["issues"]["nodes"]]

    def badge_is_right(self):
        return self._admin.graphql(BADGE) == {"issueCount": work.OPEN_ISSUES, "mentionCount": 0}

    def inbox(self, browser):
        """The address of the first screen, a text in its first row, and the cookies that open it."""
        if self._cookies is None:
            with browser.new_context() as context:
                page = context.new_page()
                page.goto(self._sign_in_link)
                page.wait_for_url("**/inbox")
                self._cookies = context.cookies()
        return f"{self._server.url}/inbox", work.issue(work.ISSUES - 1)[0], self._cookies

    def stop(self):
        self._server.stop()

    def start(self):
        self._server.start()
        self._admin.graphql(BADGE)

    @property
    def process(self):
        return psutil.Process(self._server.process.pid)
