import pytest

from nightdesk.definitions import Kind, Reference
from tests.definitions.folders import by_name, found, markdown, named

SKILL = "skills/sort/SKILL.md"


@pytest.mark.parametrize(
    ("lines", "files", "expected"),
    [
        ([], [], "simple"),
        ([], ["references/a.md"], "references"),
        ([], ["references/a.md", "scripts/a.py"], "scripts"),
        (["members: [other]"], ["scripts/a.py"], "meta"),
    ],
)
def test_a_skills_type_goes_by_precedence(one, lines, files, expected):
    assert (
        one(SKILL, named("sort", *lines), {f"skills/sort/{file}": "" for file in files}).facts.type
        == expected
    )


def test_only_claude_code_loads_a_skill_with_no_description(scanned):
    text = markdown("name: sort")
    claude, standard = scanned({f".claude/{SKILL}": text, SKILL: text}).items
    assert (claude.status, claude.description, standard.status) == ("fragile", "Do the work.", "broken")


@pytest.mark.parametrize(
    ("text", "finding"),
    [
        (named("other"), ("warning", "bad-name", 2)),
        (named("Sort It"), ("warning", "bad-name", 2)),
        (markdown("name: sort", "description: " + "x" * 1025), ("warning", "too-long", 3)),
        (named("sort", "version: 2"), ("note", "extra-keys", 4)),
        (named("sort", body="line\n" * 501), ("note", "too-long", 1)),
    ],
)
def test_what_departs_from_the_standard_still_loads(one, text, finding):
    assert found(one(SKILL, text)) == [finding]


@pytest.mark.parametrize(
    ("body", "severities"),
    [
        ("Run `scripts/gone.py`.", ["warning"]),
        ("Run ./scripts/gone.py, then scripts/gone.py again.", ["warning"]),
        ("See [the form](forms/gone.md#top).", ["warning"]),
        ("```\npython ${CLAUDE_SKILL_DIR}/gone.py\n```", ["warning"]),
        ("```\ncat references/gone.md\n```", ["warning"]),
        ("Add one, such as `scripts/gone.py`.", ["note"]),
        ("```\nbash scripts/deploy.sh\n[a](gone.md)\n```", []),
        ("See [it](references/a%20b.md), [that](https://example.com/a.md) and `[x](gone.md)`.", []),
        ("Run the project's `scripts/build.sh`, or `web/scripts/x.sh`, or `scripts/<name>.py`.", []),
    ],
)
def test_files_that_a_skill_means_to_have_must_exist(one, body, severities):
    others = {"skills/sort/references/a b.md": "", "scripts/build.sh": ""}
    assert [
        finding.severity for finding in one(SKILL, named("sort", body=body), others).findings
    ] == severities


def test_a_file_in_another_letter_case_is_named(one, tmp_path):
    item = one(SKILL, named("sort", body="See references/faq.md."), {"skills/sort/references/FAQ.md": ""})
    if (tmp_path / "skills/sort/references/faq.md").exists():
        pytest.skip("this file system ignores letter case")
    assert "spelled FAQ.md" in item.findings[0].message


def test_a_skill_file_in_lowercase_is_read_with_a_warning(one):
    assert found(one("skills/sort/skill.md", named("sort"))) == [("warning", "file-name", 1)]


def test_markdown_directly_in_a_skills_folder_is_not_discovered(one):
    assert found(one(".claude/skills/sort.md", named("sort"))) == [("problem", "not-discovered", 1)]


def test_what_a_skill_carries_is_not_a_definition(scanned):
    carried = ["skills/sort/AGENTS.md", "skills/sort/agents/a.agent.md"]
    result = scanned(dict.fromkeys([SKILL, *carried, "skills/sort/agents/openai.yaml"], named("sort")))
    assert [item.path for item in result.items] == [SKILL]
    assert [skipped.path for skipped in result.skipped] == carried


@pytest.mark.parametrize(
    ("prose", "counts"),
    [
        ("Type /sort now", True),
        ("Use the `sort` skill", True),
        (f"Read {SKILL}", True),
        ("Then sort it", False),
    ],
)
def test_prose_that_names_a_skill_refers_to_it(scanned, prose, counts):
    rule = by_name(scanned({SKILL: named("sort"), "AGENTS.md": prose}))["AGENTS.md"]
    assert rule.references == (Reference(Kind.SKILL, "sort", SKILL),) * counts


def test_a_skills_evals_are_counted_checked_and_linked(scanned):
    cases = [{"prompt": "a", "expectations": ["b"]}, {"expected_output": "c", "files": ["evals/gone.csv"]}]
    _, evals = scanned({SKILL: named("sort"), "skills/sort/evals/evals.json": {"evals": cases}}).items
    assert (evals.facts.cases, evals.references) == (2, (Reference(Kind.SKILL, "sort", SKILL),))
    assert found(evals) == [("problem", "missing-field", 9), ("warning", "missing-file", 11)]
