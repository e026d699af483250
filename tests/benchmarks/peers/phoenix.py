"""Arize Phoenix's side, on the same build and settings of PostgreSQL as Nightdesk's."""

import base64
import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack, contextmanager
from datetime import UTC, datetime, timedelta
from pathlib import Path
from urllib.parse import urlencode

from nightdesk.infra.embedded import postgres
from tests.benchmarks.harness import Connection, sql
from tests.benchmarks.peers import work
from tests.benchmarks.peers.launch import CACHE, Peer, free_port, say

VERSION = "20.26.1"
# With a later SDK it fails at import.
PACKAGES = [f"arize-phoenix[pg]=={VERSION}", "opentelemetry-sdk<1.46"]
FOLDER = CACHE / f"phoenix-{VERSION}"
PYTHON = FOLDER / "env" / "bin" / "python"
# Holds the time at which the loaded runs end.
LOADED = FOLDER / "loaded"
SETTINGS = {
    "PHOENIX_HOST": "127.0.0.1",
    "PHOENIX_TELEMETRY_ENABLED": "false",
    "PHOENIX_ALLOW_EXTERNAL_RESOURCES": "false",
    "PHOENIX_DISABLE_AGENT_ASSISTANT": "true",
    "PHOENIX_ENABLE_MCP_SERVER": "false",
    "PHOENIX_ALLOWED_SANDBOX_PROVIDERS": "NONE",
    "PHOENIX_ALLOWED_PROVIDERS": "NONE",
    "FASTMCP_CHECK_FOR_UPDATES": "off",
}
# Its gRPC server binds every address, whatever PHOENIX_HOST says.
LAUNCHER = """
from grpc.aio._server import Server
bind = Server.add_insecure_port
Server.add_insecure_port = lambda server, _: bind(server, "127.0.0.1:0")
from phoenix.server.main import main
main()
"""

PROJECT = base64.b64encode(b"Project:1").decode()
NEWEST = "first: 50, sort: {col: startTime, dir: desc}"


def _of_project(fields, variables=""):
    return f'query{variables} {{ node(id: "{PROJECT}") {{ ... on Project {{ {fields} }} }} }}'


NEWEST_RUNS = _of_project(f"""spans({NEWEST}, filterCondition: "parent_id is None") {{ edges {{ node {{
  id spanId parentId name spanKind statusCode statusMessage startTime endTime latencyMs
  cumulativeTokenCountPrompt cumulativeTokenCountCompletion cumulativeTokenCountTotal
  trace {{ id traceId numSpans costSummary {{ total {{ cost }} }} }} }} }} }}""")
SEARCH = _of_project(
    f"""spans({NEWEST}, filterCondition: $filter) {{ edges {{ node {{
      id name statusCode startTime output {{ truncatedValue }} trace {{ id traceId }} }} }} }}""",
    "($filter: String!)",
)
RUN = _of_project(
    """trace(traceId: $id) { traceId startTime latencyMs costSummary { total { cost } }
      spans(first: 50) { edges { node { spanId parentId name spanKind statusCode startTime latencyMs
        tokenCountPrompt tokenCountCompletion costSummary { total { cost } }
        input { value } output { value } } } } }""",
    "($id: ID!)",
)
DAYS = _of_project(
    """runs: traceCountByStatusTimeSeries(timeRange: $days, timeBinConfig: {scale: DAY}) {
        data { timestamp totalCount okCount errorCount } }
      costs: traceTokenCostTimeSeries(timeRange: $days, timeBinConfig: {scale: DAY}) {
        data { totalCost } }""",
    "($days: TimeRange!)",
)
GRADE = """mutation($input: [CreateSpanAnnotationInput!]!) {
  createSpanAnnotations(input: $input) { spanAnnotations { id score } } }"""
SPAN_COUNT = _of_project("recordCount")


class Phoenix:
    name, version = "Phoenix", VERSION
    inbox_row = "tbody tr"

    def __init__(self, home, database, ending):
        self._home, self._database, self._ending = home, database, datetime.fromtimestamp(ending, UTC)
        self._port, self._running = free_port(), ExitStack()

    @classmethod
    @contextmanager
    def loaded(cls):
        """On a copy of the kept database, which therefore stays at its stated size."""
        if not LOADED.exists():
            _install()
            cls._load()
        with postgres(FOLDER) as url:
            sql(url, "DROP DATABASE IF EXISTS copy", "CREATE DATABASE copy TEMPLATE kept STRATEGY file_copy")
        with cls._started("copy", int(LOADED.read_text())) as phoenix:
            yield phoenix

    @classmethod
    @contextmanager
    def _started(cls, database, ending):
        with tempfile.TemporaryDirectory() as home:
            phoenix = cls(Path(home), database, ending)
            try:
                phoenix.start()
                phoenix._peer.require_loopback()
                yield phoenix
            finally:
                phoenix.stop()

    @classmethod
    def _load(cls):
        say("Loading Phoenix, once")
        with postgres(FOLDER) as url:
            sql(url, "DROP DATABASE IF EXISTS kept", "CREATE DATABASE kept")
        ending = int(time.time())
        with cls._started("kept", ending) as phoenix:
            for body in work.exports(range(work.DISTINCT_RUNS), ending):
                phoenix.export(body)
            while (spans := phoenix.readable_spans()) < work.DISTINCT_RUNS * work.SPANS_A_RUN:
                say(f"Phoenix has stored {spans:,} spans")
                time.sleep(20)
            sql(phoenix._database_url, *_repeats(), "VACUUM ANALYZE")
            assert phoenix.readable_spans() == work.RUNS * work.SPANS_A_RUN
        LOADED.write_text(str(ending))

    def start(self):
        url = self._running.enter_context(postgres(FOLDER))
        self._database_url = url.replace("/nightdesk?", f"/{self._database}?")
        variables = SETTINGS | {
            "PHOENIX_PORT": self._port,
            "PHOENIX_WORKING_DIR": self._home,
            "PHOENIX_SQL_DATABASE_URL": self._database_url,
        }
        self._peer = Peer(self._port, self._home, variables)
        self._running.callback(self._peer.stop)
        self._peer.start([PYTHON, "-c", LAUNCHER, "serve"], "/healthz")
        self.process, self._client = self._peer.process, self.connect()
        self._client.graphql(_of_project("name"))

    def stop(self):
        self._running.close()

    def connect(self):
        return Connection(self._port)

    def export(self, body):
        while (answer := self._client.send("POST", "/v1/traces", body, **work.PROTOBUF))[0] == 503:
            time.sleep(1)
        assert answer[0] == 200, answer

    def readable_spans(self):
        return self._client.graphql(SPAN_COUNT)["recordCount"]

    def newest_runs(self, connection):
        return _by_trace(connection.graphql(NEWEST_RUNS))

    def search(self, word):
        condition = f"parent_id is None and '{word}' in output.value"
        return _by_trace(self._client.graphql(SEARCH, filter=condition))

    def steps(self, found):
        edges = self._client.graphql(RUN, id=found["trace"]["id"])["trace"]["spans"]["edges"]
        return [(edge["node"]["output"]["value"], edge["node"]) for edge in edges]

    def grade(self, found, grade):
        by_a_person = {"name": "grade", "annotatorKind": "HUMAN", "source": "APP", "metadata": {}}
        answer = self._client.graphql(GRADE, input=[by_a_person | {"spanId": found["id"], "score": grade}])
        return answer["spanAnnotations"][0]["score"]

    def days(self):
        first = (self._ending - timedelta(days=29)).replace(hour=0, minute=0, second=0)
        answer = self._client.graphql(
            DAYS, days={"start": first.isoformat(), "end": self._ending.isoformat()}
        )
        days = zip(answer["runs"]["data"], answer["costs"]["data"], strict=True)
        return [(runs["totalCount"], cost["totalCost"]) for runs, cost in days]

    def inbox(self, _browser):
        """Its default view, the last seven days, as of the time when it was loaded."""
        start, end = self._ending - timedelta(days=7), self._ending
        week = urlencode({"timeRangeStart": start.isoformat(), "timeRangeEnd": end.isoformat()})
        newest = work.search_word(work.RUNS - 1, work.RARE_WORDS)
        return f"http://127.0.0.1:{self._port}/projects/{PROJECT}/spans?{week}", newest, []


def _by_trace(project):
    return [(edge["node"]["trace"]["traceId"], edge["node"]) for edge in project["spans"]["edges"]]


def _install():
    say(f"Installing Phoenix in {FOLDER}")
    uv = shutil.which("uv") or sys.exit("Installing Phoenix needs uv: pip install uv")
    FOLDER.mkdir(parents=True, exist_ok=True)
    for words in (
        ["venv", "--allow-existing", "--python", sys.executable, FOLDER / "env"],
        ["pip", "install", "--compile-bytecode", "--python", PYTHON, *PACKAGES],
    ):
        subprocess.run([uv, "--quiet", *words], cwd=FOLDER, check=True)


def _repeats():
    """Statements that make the runs which repeat the distinct ones, from the rows that Phoenix wrote.

    Its own intake would write the same rows, and take a quarter of an hour.
    """
    row_id = "{} + n * 1000000"
    otlp_id = "left({}, -2) || lpad(to_hex(n), 2, '0')"
    later = f"{{}} + n * interval '{work.DISTINCT_RUNS * work.SECONDS_APART} seconds'"
    times = {"start_time": later, "end_time": later}
    tables = {
        "traces": {"trace_id": otlp_id, **times},
        "spans": {"trace_rowid": row_id, "span_id": otlp_id, "parent_id": otlp_id, **times},
        "span_costs": {"span_rowid": row_id, "trace_rowid": row_id, "span_start_time": later},
        "span_cost_details": {"span_cost_id": row_id},
    }
    for table, columns in tables.items():
        changes = [f"'{name}', {change.format(name)}" for name, change in {"id": row_id, **columns}.items()]
        yield f"""INSERT INTO {table} SELECT repeat.*
            FROM generate_series(1, {work.RUNS // work.DISTINCT_RUNS - 1}) n, LATERAL (
              SELECT jsonb_populate_record(original, jsonb_build_object({", ".join(changes)})) AS changed
              FROM {table} original OFFSET 0) made, LATERAL (SELECT (changed).*) repeat
            ORDER BY repeat.id"""
        yield f"SELECT setval('{table}_id_seq', max(id)) FROM {table}"
