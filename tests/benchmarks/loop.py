"""Each way to submit a report, and the list of them: `uv run python -m tests.benchmarks.loop`."""

import random
import subprocess

from tests.benchmarks.harness import bench, timed
from tests.support.server import NIGHTDESK, environment

SUBMIT = """mutation($input: ReportSubmitInput!) {
  reportSubmit(input: $input) { report { id filePath } userErrors { message } } }"""
LIST = """{ workspace(slug: "default") { reports(first: 50) { pageInfo { endCursor } nodes {
  id type status title summary filePath metrics automatic grade createdAt agent { id name } } } } }"""
WORDS = "the service answered within budget and no new errors were seen since last night deploy queue"


def prose(dice, size):
    return " ".join(dice.choices(WORDS.split(), k=size // 5))[:size]


def main():
    dice = random.Random()
    with bench() as desk:
        agent = desk.agent("Sentinel")
        small, large = prose(dice, 2000), prose(dice, 10_000_000)

        def submit(number, content=small):
            report = {"title": f"Check {number}", "content": content, "type": "STANDUP", "status": "OK"}
            agent.graphql(SUBMIT, input=report)

        def submit_by_mcp(number):
            agent.tool(
                "platform_submit_report",
                title=f"Tool {number}",
                content=small,
                report_type="audit",
                status="ok",
            )

        def command(*words, **options):
            env = environment(NIGHTDESK_URL=desk.server.url, NIGHTDESK_TOKEN=desk.server.token)
            subprocess.run([*NIGHTDESK, *words], env=env, check=True, capture_output=True, **options)

        timed("Submit 2 kB, GraphQL", submit, 500)
        timed("Submit 2 kB, MCP", submit_by_mcp, 500)
        timed("List the newest 50 reports", lambda _: desk.admin.graphql(LIST))
        timed(
            "Submit 2 kB, `nightdesk report`",
            lambda _: command("report", "-", "--agent", "cli", "--title", "Check", input=small.encode()),
            10,
        )
        timed("`nightdesk run -- true`", lambda _: command("run", "--agent", "cli", "--", "true"), 10)
        timed("Submit 10 MB, GraphQL", lambda number: submit(number, large), 5)


if __name__ == "__main__":
    main()
