import pytest

from nightdesk.definitions import Applies, EvalFacts, Kind, Tool, WorkerFacts, WorkflowFacts
from tests.definitions.folders import ACTION, CREW_AGENTS, EVERY_FORMAT, N8N, by_name, found, markdown, named

AGENTIC = ".github/workflows/digest.md"


def test_a_sound_folder_of_every_format_has_nothing_wrong(scanned):
    result = scanned(EVERY_FORMAT)
    assert [(path, finding.code) for path, finding in result.findings] == [(".cursorrules", "legacy")]
    assert {item.kind for item in result.items} == set(Kind)
    assert {item.tool for item in result.items} == set(Tool)
    assert all(item.facts for item in result.items)
    read = {owner.path for owner in result.items + result.support_files}
    assert EVERY_FORMAT.keys() - read == {".github/workflows/digest.lock.yml"}
    assert result.secrets == ["DB_KEY", "MODEL_KEY"]


def test_a_codex_agent_needs_no_name_where_the_configuration_gives_it(one):
    path, text = ".codex/agents/a.toml", 'model = "small"\n'
    assert [finding.severity for finding in one(path, text).findings] == ["problem"] * 3
    config = (
        '[agents]\nmax_threads = 2\n[agents.checker]\ndescription = "Checks"\nconfig_file = "agents/a.toml"'
    )
    item = one(path, text, {".codex/config.toml": config})
    assert (item.name, item.description, item.path, found(item)) == ("checker", "Checks", path, [])


def test_a_codex_role_whose_file_is_missing_is_broken(one):
    config = '[agents.checker]\ndescription = "Checks"\nconfig_file = "gone.toml"'
    assert found(one(".codex/config.toml", config)) == [("problem", "missing-file", 3)]


def test_broken_toml_has_its_line(one):
    assert found(one(".codex/agents/a.toml", 'name = "a"\ndescription = oops\n')) == [
        ("problem", "syntax", 2)
    ]


@pytest.mark.parametrize(
    ("rule", "can_block", "status"),
    [
        ('prefix_rule(pattern=["ls"])', False, "ok"),
        ('prefix_rule(pattern=["rm"], decision="prompt")', True, "ok"),
        ('CHOICE = "prompt"\nprefix_rule(pattern=["rm"], decision=CHOICE)', None, "ok"),
        ('prefix_rule(pattern=["rm"], decision="deny")', False, "broken"),
    ],
)
def test_codex_rules_are_a_guardrail(one, rule, can_block, status):
    item = one(".codex/rules/shell.rules", rule)
    assert (item.kind, item.facts.can_block, item.status) == (Kind.GUARDRAIL, can_block, status)


@pytest.mark.parametrize(
    ("lines", "applies", "paths"),
    [
        (["globs: **/*", "alwaysApply: true"], Applies.ALWAYS, ()),
        (
            ["description: Use when: styling", "globs: *.{ts,tsx},*.css"],
            Applies.BY_PATH,
            ("*.{ts,tsx}", "*.css"),
        ),
        (['globs: ["*.py"]'], Applies.BY_PATH, ("*.py",)),
        (["globs: [*.py, *.pyi]"], Applies.BY_PATH, ("*.py", "*.pyi")),
        (["globs:", "  - **/*.py", "  - *.pyi"], Applies.BY_PATH, ("**/*.py", "*.pyi")),
        (["description: Styling", "globs:"], Applies.BY_DESCRIPTION, ()),
        ([], Applies.BY_HAND, ()),
    ],
)
def test_cursor_takes_raw_values(one, lines, applies, paths):
    item = one(".cursor/rules/style.mdc", markdown(*lines))
    assert (item.facts.applies, item.facts.paths, found(item)) == (applies, paths, [])


def test_cursor_does_not_load_plain_markdown_as_a_rule(one):
    assert found(one(".cursor/rules/style.md", "Be brief.")) == [("problem", "not-discovered", 1)]


def test_a_copilot_agent_goes_by_its_file_and_needs_a_description(one):
    item = one(".github/agents/tester.agent.md", named("The Tester", "model: [a, b]", "tools: ['*']"))
    assert (item.name, item.facts.display_name, item.facts.tools) == ("tester", "The Tester", None)
    assert item.status == "ok"
    assert one(item.path, markdown("name: Tester")).status == "broken"
    assert one(item.path, named("Tester", body="x" * 30_001)).status == "fragile"


def test_copilot_collections_are_read_outside_dot_github(one):
    item = one("instructions/go.instructions.md", markdown("applyTo: [a, b]"), {"README.instructions.md": ""})
    assert (item.name, item.facts.paths) == ("go", ("a", "b"))


def test_a_copilot_hook_needs_its_script(one):
    item = one(".github/hooks/a.json", {"hooks": {"preToolUse": [{"bash": "./bin/a.sh", "cwd": "tools"}]}})
    assert (item.facts.can_block, found(item)) == (True, [("warning", "missing-file", 5)])


@pytest.mark.parametrize(
    ("path", "text", "code"),
    [
        ("a.md", markdown("name: a", "description: Use when: late"), "syntax"),
        ("a.md", named("a", "color: red"), "extra-keys"),
        ("a.md", named("a", "tools: read_file, glob"), "bad-value"),
        ("a.md", named("Guide"), "bad-name"),
        ("a.md", "\ufeff" + named("a"), "byte-order-mark"),
        ("team/a.md", named("a"), "not-discovered"),
    ],
)
def test_gemini_refuses_what_others_accept(one, path, text, code):
    item = one(f".gemini/agents/{path}", text)
    assert [finding.code for finding in item.findings if finding.severity == "problem"] == [code]


@pytest.mark.parametrize(
    "line", ["tools: Read, Grep", "mode: helper", "color: red", "permission: {bash: {'rm *': never}}"]
)
def test_opencode_refuses_values_of_another_shape(one, line):
    item = one(".opencode/agent/team/a.md", markdown("description: Helps", line))
    assert (item.name, found(item)) == ("team/a", [("problem", "bad-value", 3)])


def test_opencode_settings_may_hold_comments(one):
    item = one("opencode.jsonc", '{\n/* two\nlines */ "permission": "ask", // careful\n}')
    assert (item.line, item.facts.can_block, found(item)) == (3, True, [])


def test_each_crewai_agent_is_an_item_and_tasks_name_those_of_their_own_crew(scanned):
    tasks = "find:\n  description: Find\n  expected_output: >\n  agent: scout\n  context: [gone]\n"
    files = {
        "a/config/agents.yaml": CREW_AGENTS + "idle:\n  role: Idle\n  goal: Rest\n",
        "b/config/tasks.yaml": tasks,
    }
    items = by_name(scanned(files))
    assert (items["scout"].content, items["scout"].status) == (CREW_AGENTS, "ok")
    assert found(items["idle"]) == [("problem", "missing-field", 5)]
    assert found(items["b"]) == [
        ("warning", "missing-field", 3),
        ("warning", "unknown-agent", 4),
        ("warning", "unknown-step", 5),
    ]


def test_look_alikes_of_other_programs_are_passed_over(scanned):
    files = {
        "config/agents.yaml": "build-1:\n  host: a\n",
        "roles/web/tasks.yaml": "- name: Install\n",
        "graph.json": {"nodes": [], "connections": {}},
        "docs/agents.md": "About agents",
        ".github/workflows/ci.yml": "on: push\n# not claude -p\njobs:\n  a:\n    steps:\n    - run: make\n",
        ".github/workflows/NOTES.md": "on: call this week",
    }
    assert scanned(files).items == ()


@pytest.mark.parametrize(
    ("tests", "cases"),
    [("[{vars: {a: 1}}, {vars: {a: 2}}]", 2), ("huggingface://a/b", None), ("[{}, 'file://*.csv']", None)],
)
def test_promptfoo_cases_kept_elsewhere_are_unknown_and_not_zero(one, tests, cases):
    assert one("promptfooconfig.yaml", f"providers: [echo]\ntests: {tests}\n").facts.cases == cases


def test_promptfoo_tests_the_agent_whose_file_it_names(scanned):
    config = "providers: [file://gone.py:call]\nprompts: [file://../.claude/agents/a.md]\ntests: [{}]\n"
    _, item = scanned({".claude/agents/a.md": named("porter"), "qa/promptfooconfig.yaml": config}).items
    assert (item.facts, found(item)) == (EvalFacts(1, ("porter",)), [("warning", "missing-file", 1)])


def test_an_agentic_workflow_takes_its_real_time_from_its_lock(one):
    lock = {".github/workflows/digest.lock.yml": ACTION}
    item = one(AGENTIC, markdown("on: daily"), lock)
    assert (item.kind, item.facts, found(item)) == (Kind.WORKER, WorkerFacts(("0 3 * * *",)), [])


def test_an_agentic_workflow_with_no_lock_does_not_run(one):
    item = one(AGENTIC, markdown("on:", "  schedule: every 2m", "imports: [shared/gone.md, a/b/c.md@v1]"))
    assert item.facts.enabled is False
    assert found(item) == [
        ("problem", "not-compiled", 1),
        ("problem", "bad-schedule", 3),
        ("warning", "missing-file", 4),
    ]


def test_a_redirect_stub_is_not_broken(one):
    assert one(AGENTIC, markdown("redirect: a/b/c.md@main")).status == "ok"


def test_an_action_with_a_schedule_is_a_worker(one):
    item = one(".github/workflows/a.yml", ACTION)
    assert (item.kind, item.facts, item.secrets) == (Kind.WORKER, WorkerFacts(("0 3 * * *",)), ("MODEL_KEY",))


@pytest.mark.parametrize(
    "command", ["claude -p hi", "claude --model x \\\n          --print hi", "codex exec hi"]
)
def test_an_action_that_runs_an_agents_command_is_a_workflow(one, command):
    text = f"on: push\njobs:\n  review:\n    steps:\n    - run: |\n        {command}\n"
    assert one(".github/workflows/a.yaml", text).facts == WorkflowFacts(("review",))


@pytest.mark.parametrize(
    ("state", "enabled"), [({}, True), ({"active": None}, None), ({"isArchived": True}, False)]
)
def test_n8n_is_known_by_its_shape(one, state, enabled):
    assert one("any.json", N8N | state).facts == WorkerFacts(("every 2 hours", "every day"), enabled)


def test_an_n8n_connection_to_no_node_is_reported(one):
    item = one("any.json", N8N | {"nodes": N8N["nodes"][1:]})
    assert (item.facts, [finding.code for finding in item.findings]) == (
        WorkflowFacts(("Send",)),
        ["unknown-step"],
    )
