import json

from tests.definitions.folders import write
from tests.support.commands import nightdesk
from tests.support.definitions import agent, skill

CONFIG = "description: Ticket labels\nproviders: [echo]\nprompts: ['file://../.claude/agents/triage.md']\n"
PROMPTFOO = {
    "results": {"version": 3, "timestamp": "2026-05-04T12:00:00Z", "stats": {"successes": 3, "failures": 1}},
    "config": {"description": "Ticket labels"},
}
BENCHMARK = {"run_summary": {"with_skill": {"pass_rate": {"mean": 0.9}}}}
FILES = {
    **agent("triage"),
    **skill("pdf"),
    "checks/promptfooconfig.yaml": CONFIG,
    ".claude/skills/pdf/evals/evals.json": '{"evals": [{"prompt": "Read", "expected_output": "Text"}]}',
    "results.json": json.dumps(PROMPTFOO, indent=2),
    "pdf-workspace/iteration-1/benchmark.json": json.dumps(BENCHMARK),
}
STANDINGS = """{ workspace(slug: "evaluated") { health {
  items(kinds: [AGENT, SKILL]) { item { name } evals { passRate stale } } } } }"""


def test_imported_results_reach_the_agent_and_the_skill_that_they_test(served, tmp_path):
    def command(*arguments, **options):
        env = {"NIGHTDESK_DATA_DIR": served.data_dir}
        done = nightdesk(*arguments, "--workspace", "evaluated", env=env, cwd=tmp_path, **options)
        return done.returncode, done.stdout.decode(), done.stderr.decode()

    served.graphql('mutation { workspaceCreate(input: {name: "Evaluated"}) { workspace { id } } }')
    write(tmp_path, FILES)
    command("sync")

    assert command("import", "results.json") == (0, "Recorded Ticket labels: 75% of 4 cases passed.\n", "")
    assert command("import", "pdf-workspace/iteration-1/benchmark.json") == (
        0,
        "Recorded pdf: 90% passed.\n",
        "",
    )
    items = served.graphql(STANDINGS)["workspace"]["health"]["items"]
    assert {each["item"]["name"]: each["evals"] for each in items} == {
        "pdf": {"passRate": 0.9, "stale": False},
        "triage": {"passRate": 0.75, "stale": False},
    }

    code, _, said = command("import", "-", input=json.dumps(BENCHMARK).encode())
    assert (code, "--eval" in said) == (1, True)
    code, _, said = command("import", "results.json", "--eval", "typo")
    assert (code, "No synced eval" in said) == (0, True)
