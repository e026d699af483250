import pytest

from nightdesk.definitions import Applies, GuardrailFacts, Kind, Reference, RuleFacts, WorkerFacts
from tests.definitions.folders import by_name, found, hook, markdown, named

AGENT = ".claude/agents/file.md"
SETTINGS = ".claude/settings.json"
MANIFEST = {"kit/.claude-plugin/plugin.json": {"name": "kit"}}
UNQUOTED = markdown("name: porter", "description: Use when: the post is late", "tools: Read")
RUNS_ON = markdown("name: porter", "description: Examples:", 'user: "Hello"', "<example>", "tools: Read")


def test_an_agent_goes_by_its_name_and_not_its_file(one):
    item = one(AGENT, named("porter", "color: magenta"))
    assert (item.name, item.key, item.description, found(item)) == ("porter", AGENT, "Sorts the post", [])


@pytest.mark.parametrize(
    ("line", "tools"),
    [
        ("model: opus", None),
        ("tools: []", ()),
        ("tools: Read, Bash(git add:*, git log)", ("Read", "Bash(git add:*, git log)")),
        ("tools: [Read, Grep]", ("Read", "Grep")),
    ],
)
def test_no_tools_key_differs_from_an_empty_list(one, line, tools):
    assert one(AGENT, named("porter", line)).facts.tools == tools


@pytest.mark.parametrize(
    ("text", "line", "reason"),
    [
        ("# Porter\n", 1, "has no frontmatter"),
        (markdown("name: porter"), 1, "`description` is missing"),
        (markdown("name: porter", "description:"), 3, "`description` is empty"),
        (markdown("name: porter", "description: [a]"), 3, "`description` must be text"),
        (markdown("description: x", "Name: porter"), 3, "`Name` must be `name`"),
        (named("kit:porter"), 2, "colon"),
        ("\n" + named("porter"), 2, "first line"),
        ("---\nname: porter\n", 1, "no --- line closes it"),
        (markdown("name: porter", "description: a: b", "user: c", "user: d"), 5, "runs on"),
        (UNQUOTED.replace("\n", "\r\n"), 3, "CRLF"),
    ],
)
def test_an_agent_that_would_not_load_is_an_item_with_one_reason_and_its_line(one, text, line, reason):
    item = one(AGENT, text)
    (finding,) = item.findings
    assert (item.status, finding.line) == ("broken", line)
    assert reason in finding.message


def test_an_unquoted_colon_loads_with_a_warning(one):
    item = one(AGENT, UNQUOTED)
    assert item.description == "Use when: the post is late"
    assert found(item) == [("warning", "unquoted-value", 3)]


def test_a_description_that_runs_on_is_shown_but_gives_no_facts(one):
    item = one(AGENT, RUNS_ON)
    assert (item.name, item.description) == ("porter", 'Examples: user: "Hello" <example>')
    assert (found(item), item.facts) == ([("problem", "syntax", 5)], None)


def test_the_same_agent_loads_in_a_plugin(one):
    item = one("kit/agents/porter.md", RUNS_ON, MANIFEST)
    assert (item.plugin, found(item)) == ("kit", [("warning", "syntax", 5)])


def test_a_block_scalar_is_read_as_yaml(one):
    item = one(AGENT, markdown("name: porter", "description: >", "  Use when:", "  late"))
    assert (item.description, found(item)) == ("Use when: late", [])


def test_a_readme_beside_agents_is_no_agent(scanned):
    assert scanned({".claude/agents/README.md": "About these"}).items == ()


def test_of_two_agents_with_one_name_one_does_not_load(scanned):
    first, second = scanned({AGENT: named("porter"), ".claude/agents/old/a.md": named("porter")}).items
    assert found(first) == [("warning", "name-clash", 2)]
    assert found(second) == [("problem", "name-clash", 2)]
    assert AGENT in second.findings[0].message


def test_one_name_in_different_scopes_is_no_clash(scanned):
    paths = AGENT, f"web/{AGENT}", "kit/agents/porter.md", ".gemini/agents/porter.md"
    result = scanned(dict.fromkeys(paths, named("porter")) | MANIFEST)
    assert (len(result.items), result.findings) == (4, [])


def test_a_command_is_a_skill_and_clashes_with_one(scanned):
    files = {".claude/commands/ship.md": "Ship it.", ".claude/skills/ship/SKILL.md": named("ship")}
    command, skill = scanned(files).items
    assert (command.kind, command.facts.command, command.description) == (Kind.SKILL, True, "Ship it.")
    assert [finding.code for finding in command.findings + skill.findings] == ["name-clash"] * 2


def test_preloaded_skills_are_resolved_or_reported(scanned):
    files = {AGENT: named("porter", "skills: kit:sort, lost"), "kit/skills/sort/SKILL.md": named("sort")}
    agent = by_name(scanned(files | MANIFEST))["porter"]
    assert agent.references == (
        Reference(Kind.SKILL, "sort", "kit/skills/sort/SKILL.md"),
        Reference(Kind.SKILL, "lost", None),
    )
    assert found(agent) == [("warning", "unknown-skill", 4)]


def test_a_rule_applies_to_its_paths(one):
    item = one(".claude/rules/web.md", markdown('paths: "src/*.{ts,tsx}, lib/**"'))
    assert item.facts == RuleFacts(applies=Applies.BY_PATH, paths=("src/*.{ts,tsx}", "lib/**"))


@pytest.mark.parametrize(
    ("settings", "facts"),
    [
        (hook("PreToolUse"), GuardrailFacts(True, "PreToolUse")),
        (hook("PostToolUse"), GuardrailFacts(False, "PostToolUse")),
        (hook("Stop", **{"async": True}), GuardrailFacts(False, "Stop")),
        (hook("Stop") | {"disableAllHooks": True}, GuardrailFacts(True, "Stop", enabled=False)),
        (hook("Sunrise"), GuardrailFacts(None, "Sunrise")),
        ({"permissions": {"allow": ["Read"]}}, GuardrailFacts(False)),
        ({"permissions": {"deny": ["Read(.env)"]}}, GuardrailFacts(True)),
    ],
)
def test_a_guardrail_says_whether_it_can_block(one, settings, facts):
    assert one(SETTINGS, settings).facts == facts


def test_a_mistyped_event_gets_a_suggestion(one):
    (finding,) = one(SETTINGS, hook("preToolUse")).findings
    assert (finding.severity, finding.line) == ("warning", 3)
    assert "did you mean PreToolUse" in finding.message


@pytest.mark.parametrize(
    "events",
    [
        {"Stop": [{"type": "command", "command": "true"}]},
        {"Stop": "true"},
        {"Stop": [{"hooks": [{"type": "http"}]}]},
        {"Stop": [{"hooks": [{"type": "shell", "command": "true"}]}]},
        {"Stop": [{"hooks": ["true"]}]},
    ],
)
def test_a_hook_of_the_wrong_shape_is_broken(one, events):
    assert one(SETTINGS, {"hooks": events}).status == "broken"


def test_a_hook_whose_script_is_missing_is_fragile(one):
    settings = hook("Stop", command='"$CLAUDE_PROJECT_DIR"/tools/check.sh --fast')
    assert found(one(SETTINGS, settings)) == [("warning", "missing-file", 9)]
    assert found(one(SETTINGS, settings, {"tools/check.sh": "true"})) == []


@pytest.mark.parametrize(
    ("text", "reason"),
    [('{\n"a": "//", // why\n"b": 1}', "a comment"), ('{\n"a": [1],\n}', "a trailing comma")],
)
def test_settings_are_strict_json(one, text, reason):
    item = one(SETTINGS, text)
    assert (item.kind, found(item)) == (Kind.GUARDRAIL, [("problem", "syntax", 2)])
    assert reason in item.findings[0].message


def test_empty_settings_are_not_passed_in_silence(scanned):
    assert found(scanned({SETTINGS: "\n"}).support_files[0]) == [("warning", "empty", 1)]


def test_an_edit_to_one_part_leaves_the_version_of_the_others(scanned):
    before = by_name(scanned({SETTINGS: hook("Stop") | {"permissions": {"deny": ["Read"]}}}))
    after = by_name(scanned({SETTINGS: {"permissions": {"deny": ["Read", "Edit"]}} | hook("Stop")}))
    assert before["Stop"].key == after["Stop"].key == f"{SETTINGS}#hooks.Stop"
    assert before["Stop"].version == after["Stop"].version
    assert before["permissions"].version != after["permissions"].version


def test_a_scheduled_task_keeps_its_version_when_it_runs(one):
    task = {"id": "a1", "cron": "5 9 * * 1", "prompt": "Tidy up"}
    before = one(".claude/scheduled_tasks.json", {"tasks": [task]})
    after = one(".claude/scheduled_tasks.json", {"tasks": [task | {"lastFiredAt": 5}]})
    assert (after.facts, after.version) == (WorkerFacts(("5 9 * * 1",)), before.version)


def test_a_desktop_task_is_a_worker_whose_state_is_unknown(one):
    assert one(".claude/scheduled-tasks/tidy/SKILL.md", named("tidy")).facts == WorkerFacts((), None)


def test_a_workflow_script_needs_its_meta(one):
    script = "export const meta = {name: 'Audit', description: \"It's thorough\", phases: [{name: 'a'}]}"
    item = one(".claude/workflows/a.js", script)
    assert (item.name, item.description) == ("Audit", "It's thorough")
    assert one(".claude/workflows/a.js", "run()").status == "broken"


def test_manifest_paths_replace_the_agents_folder_and_add_to_the_skills(scanned):
    manifest = {"name": "kit", "agents": ["./staff/a.md", "./gone.md"], "skills": "./more"}
    result = scanned(
        {
            ".claude-plugin/plugin.json": manifest,
            "staff/a.md": named("listed"),
            "agents/b.md": named("unlisted"),
            "more/c/SKILL.md": named("c"),
            "skills/d/SKILL.md": named("d"),
        }
    )
    assert {item.name: item.plugin for item in result.items} == {"listed": "kit", "c": "kit", "d": "kit"}
    assert found(result.support_files[0]) == [("warning", "missing-file", 3)]


def test_a_marketplace_makes_a_plugin_of_a_folder_with_no_manifest(one):
    marketplace = {"name": "shop", "plugins": [{"name": "kit", "source": "./kit"}]}
    assert one("kit/commands/go.md", "Go.", {".claude-plugin/marketplace.json": marketplace}).plugin == "kit"


def test_a_plugin_eval_with_both_its_files_is_one_case(one):
    item = one("kit/evals/fits/case.yaml", "runs: 3\n", {"kit/evals/fits/prompt.md": "Fit it."} | MANIFEST)
    assert (item.name, item.facts.cases) == ("fits", 1)


def test_a_loose_collection_is_read_only_when_asked(scanned):
    files = {"team/a.md": named("a"), "team/b.md": "# B", "team/README.md": "", "docs/guide.md": "# Guide"}
    assert scanned(files).items == ()
    assert {item.name: item.status for item in scanned(files, loose=True).items} == {"a": "ok", "b": "broken"}
