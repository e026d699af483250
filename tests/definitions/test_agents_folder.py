import pytest

from nightdesk.definitions import EvalFacts, GuardrailFacts, Kind, Reference, WorkerFacts
from tests.definitions.folders import CASES, by_name, found, markdown, named

CLERK = {".agents/agents/clerk.md": named("clerk")}
EVAL = ".agents/evals/manners.md"
FLOW = ".agents/workflows/post.flow.yaml"
WORKER = ".agents/workers/night/WORKER.md"


@pytest.mark.parametrize(("when", "gate"), [("before_agent", True), ("after_agent", True), ("always", False)])
def test_a_rule_is_a_gate_or_an_instruction(one, when, gate):
    assert one(".agents/rules/tone.md", markdown(f"when: {when}")).facts.gate is gate


def test_a_rule_for_an_unknown_agent_keeps_the_name(one):
    item = one(".agents/rules/tone.md", markdown("agents: [ghost]"))
    assert (item.facts.agents, item.references) == (("ghost",), (Reference(Kind.AGENT, "ghost", None),))
    assert found(item) == [("warning", "unknown-agent", 2)]


def test_a_guardrail_is_built_in_or_has_a_body(one):
    path = ".agents/guardrails/pii.md"
    builtin = markdown("stage: input", "action: block", "builtin: pii", "enabled: no", body="")
    assert one(path, builtin).facts == GuardrailFacts(True, "input", builtin=True, enabled=False)
    assert one(path, markdown("action: warn")).facts == GuardrailFacts(False)
    assert found(one(path, markdown("stage: late", body=""))) == [
        ("problem", "missing-field", 1),
        ("problem", "bad-value", 2),
    ]


def test_an_eval_has_its_cases_and_agents(scanned):
    body = "```\n| a |\n|---|\n```\n\n" + CASES.replace("Prompt", "**PROMPT**") + "| | | |\n"
    item = by_name(scanned({EVAL: markdown("agents: Clerk", body=body)} | CLERK))["manners"]
    assert (item.facts, found(item)) == (EvalFacts(2, ("clerk",)), [])


@pytest.mark.parametrize(
    ("body", "cases", "severity", "line"),
    [
        ("No table.", None, "problem", 3),
        (CASES.replace("Output", "Answer"), None, "problem", 3),
        (CASES.replace("| 2 |", "| 1 |"), 2, "problem", 6),
        (CASES.replace("Hello", ""), 2, "problem", 5),
        (CASES.replace("| 2 |", "\n| 2 |"), 1, "warning", 6),
    ],
)
def test_a_fault_in_the_table_of_cases_has_its_line(one, body, cases, severity, line):
    item = one(EVAL, markdown(body=body))
    assert (item.facts.cases, found(item)) == (cases, [(severity, "bad-cases", line)])


@pytest.mark.parametrize(
    ("text", "reason", "line"),
    [
        ("description: Empty\n", "no steps", 1),
        ("```yaml\nnodes: []\n```\n", "code fence", 1),
        ("nodes:\n\t- id: a\n", "not tabs", 2),
        ("description:\xa0Post\nnodes: []\n", "no-break space", 2),
        ("nodes:\n- id: a\n- id: a\n", "another step", 3),
        ("nodes:\n- id: a\nedges:\n- from: a\n  to: z\n", "`z`", 5),
        ("nodes:\n- id: a\nedges:\n- {from: a, to: a}\n", "loop: a -> a", 4),
        ("nodes:\n- id: 'a\n- id: b\n", "not valid YAML", 2),
    ],
)
def test_a_workflow_that_cannot_run_says_why(one, text, reason, line):
    (finding,) = one(FLOW, text).findings
    assert (finding.severity, finding.line) == ("problem", line)
    assert reason in finding.message


def test_a_workflows_unknown_agent_is_reported(scanned):
    flow = by_name(scanned({FLOW: "nodes:\n- {id: a, agent: clerk}\n- {id: b, agent: ghost}\n"} | CLERK))[
        "post"
    ]
    assert (flow.facts.steps, found(flow)) == (("a", "b"), [("warning", "unknown-agent", 3)])


def test_a_worker_is_enabled_unless_it_says_otherwise(one):
    assert one(WORKER, markdown("schedule: 2 times a day")).facts == WorkerFacts(("2 times a day",))
    item = one(WORKER, markdown("schedule: 0 2 * * *", "timezone: Asia/Tokyo", "enabled: false"))
    assert (item.name, item.facts) == ("night", WorkerFacts(("0 2 * * *",), False, "Asia/Tokyo"))


@pytest.mark.parametrize("line", ["schedule: 61 * * * *", "schedule: 0 2 *", "timezone: Mars/Base"])
def test_a_schedule_that_can_never_fire_is_a_problem(one, line):
    assert ("problem", "bad-schedule", 2) in found(one(WORKER, markdown(line)))
