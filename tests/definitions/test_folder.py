"""Which files are read, and how often: ignores, personal files, links, imports and edits."""

import os

import pytest

from nightdesk.definitions import Skipped, scan
from nightdesk.definitions.folder import MAX_FILE_BYTES
from tests.definitions.folders import by_name, found, hook, markdown, named, write

AGENT = ".claude/agents/porter.md"


def paths(result):
    return [item.path for item in result.items]


def test_the_nearest_gitignore_decides_and_what_it_hides_is_listed(scanned):
    ignores = {".gitignore": "\ufeff/build/\r\n!\r\nGEMINI.md\r\n", "web/.gitignore": "!GEMINI.md\n"}
    rules = ["GEMINI.md", "build/AGENTS.md", "web/GEMINI.md", "web/build/AGENTS.md"]
    result = scanned(dict.fromkeys(rules, "Rule") | ignores)
    assert paths(result) == rules[2:]
    assert result.skipped == (Skipped("GEMINI.md", "ignored by git"), Skipped("build", "ignored by git"))


def test_dependencies_and_excluded_paths_are_skipped(scanned):
    result = scanned({"node_modules/a/AGENTS.md": "", "qa/AGENTS.md": ""}, exclude=["qa/"])
    assert (result.items, [skipped.path for skipped in result.skipped]) == ((), ["node_modules", "qa"])


@pytest.mark.parametrize("ignored", ["", "*.local.*", ".claude/\nCLAUDE.local.md"])
def test_personal_files_are_checked_and_marked_whether_ignored_or_not(scanned, ignored):
    files = {".gitignore": ignored, "CLAUDE.local.md": "Mine", ".claude/settings.local.json": hook("Stop")}
    result = scanned(files)
    assert [owner.personal for owner in result.items + result.support_files] == [True] * 3


def test_what_only_a_personal_file_imports_is_personal(scanned):
    files = {
        "CLAUDE.local.md": "@mine.md @ours.md",
        "CLAUDE.md": "See @ours.md",
        "mine.md": "",
        "ours.md": "",
    }
    personal = {item.path for item in scanned(files).items if item.personal}
    assert personal == {"CLAUDE.local.md", "mine.md"}


def test_a_personal_name_on_a_link_is_personal(tmp_path):
    (write(tmp_path, {"notes.md": "Mine"}) / "CLAUDE.local.md").symlink_to("notes.md")
    assert [item.personal for item in scan(tmp_path).items] == [True]


def test_a_file_that_is_only_an_import_is_an_alias(one):
    item = one("CLAUDE.md", "@AGENTS.md\n", {"AGENTS.md": "Rule"})
    assert (item.path, item.aliases) == ("AGENTS.md", ("CLAUDE.md",))


def test_imports_are_followed_four_hops_once_each_and_not_from_code(scanned):
    chain = {f"docs/{n}.md": f"See @{n + 1}.md and @1.md and @../CLAUDE.md" for n in range(1, 7)}
    text = "Read @docs/1.md.\nAsk @team, a@b.md, `@no.md`\n```\n@no.md\n```\n@gone.md\n"
    result = scanned({"CLAUDE.md": text} | chain)
    assert paths(result) == ["CLAUDE.md", "docs/1.md", "docs/2.md", "docs/3.md", "docs/4.md"]
    assert [(path, finding.line) for path, finding in result.findings] == [("CLAUDE.md", 6)]


def test_two_files_that_only_import_each_other_are_counted_once(scanned):
    assert len(scanned({"CLAUDE.md": "@GEMINI.md", "GEMINI.md": "@CLAUDE.md"}).items) == 1


def test_a_linked_file_or_folder_is_counted_once_where_its_tool_looks(tmp_path):
    write(tmp_path, {"AGENTS.md": "Rule", "lib/sort/SKILL.md": named("sort"), "lib/staff/a.md": named("a")})
    (tmp_path / ".claude").mkdir()
    (tmp_path / "CLAUDE.md").symlink_to("AGENTS.md")
    (tmp_path / ".claude/skills").symlink_to("../lib")
    (tmp_path / ".claude/agents").symlink_to("../lib/staff")
    result = scan(tmp_path)
    assert {item.path: item.aliases for item in result.items} == {
        ".claude/agents/a.md": (),
        ".claude/skills/sort/SKILL.md": ("lib/sort/SKILL.md",),
        "AGENTS.md": ("CLAUDE.md",),
    }
    assert result.findings == []


def test_links_that_loop_leave_the_folder_or_reach_a_hidden_file_are_skipped(tmp_path):
    write(tmp_path, {"outside.md": "Private", "in/.env": "KEY=1", "in/a/AGENTS.md": "Rule", "in/b/x.md": ""})
    links = {"CLAUDE.md": "../outside.md", "GEMINI.md": ".env", "self": "self", "up": ".", "gone": "nothing"}
    for link, target in (links | {"a/to-b": "../b", "b/to-a": "../a"}).items():
        (tmp_path / "in" / link).symlink_to(target)
    result = scan(tmp_path / "in")
    assert paths(result) == ["a/AGENTS.md"]
    assert {skipped.path for skipped in result.skipped} == links.keys()


def test_a_pipe_and_a_name_that_is_not_utf8_are_skipped(tmp_path):
    os.mkfifo(tmp_path / "AGENTS.md")
    write(tmp_path, {os.fsdecode(b"caf\xe9.mdc"): "Rule"})
    assert [skipped.reason for skipped in scan(tmp_path).skipped] == [
        "not a regular file",
        "its name is not UTF-8",
    ]


def test_a_huge_file_is_unchecked_and_not_ok(one):
    item = one(AGENT, named("porter", body="x" * MAX_FILE_BYTES))
    assert (item.status, item.facts, item.content) == ("unchecked", None, "")


def test_a_file_in_another_encoding_names_the_cause(one):
    assert found(one(AGENT, named("porter").encode("utf-16"))) == [("problem", "encoding", 1)]
    assert found(one(AGENT, named("porter", body="café").encode("latin-1"))) == [("warning", "encoding", 5)]
    assert found(one(AGENT, named("porter", body="\ufffd"))) == []


def test_an_alias_bomb_is_refused_but_ordinary_aliases_work(one):
    levels = [f"l{n}: &l{n} [{', '.join([f'*l{n - 1}'] * 9)}]" for n in range(1, 30)]
    assert "aliases expand" in one(AGENT, named("porter", "l0: &l0 x", *levels)).findings[0].message
    shared = markdown("base: &base {name: porter, description: Carries}", "<<: *base")
    assert (one(AGENT, shared).name, found(one(AGENT, shared))) == ("porter", [])


@pytest.mark.parametrize(
    ("path", "text"),
    [
        (AGENT, named("porter", "tools: " + "[" * 50_000)),
        (".claude/settings.json", '{"a":' * 50_000),
        (".claude/settings.json", '{"a":' * 200 + "1" + "}" * 200),
        (".codex/agents/a.toml", "a = " + "[" * 50_000),
        (".codex/agents/a.toml", "a" + ".a" * 50_000 + " = 1"),
        (".codex/rules/a.rules", "[" * 50_000),
    ],
    ids=range(6),
)
def test_endless_nesting_is_refused(one, path, text):
    (finding,) = one(path, text).findings
    assert finding.severity == "problem"
    assert "nested" in finding.message


@pytest.mark.parametrize("inner", [".claude", ".claude/agents"])
def test_a_tools_own_folder_can_be_scanned(tmp_path, inner):
    write(tmp_path, {AGENT: named("porter")})
    assert paths(scan(tmp_path / inner)) == [AGENT.removeprefix(f"{inner}/")]


def test_an_edit_is_scanned_in_place_of_the_file_and_nothing_is_written(scanned, tmp_path):
    edits = {AGENT: markdown("name: porter"), ".claude/agents/new.md": named("new")}
    items = by_name(scanned({AGENT: named("porter")}, edits=edits))
    assert (items["porter"].status, items["new"].status) == ("broken", "ok")
    assert [item.status for item in scan(tmp_path).items] == ["ok"]


def test_an_edit_outside_the_folder_is_refused(tmp_path):
    with pytest.raises(ValueError, match="outside the folder"):
        scan(tmp_path, edits={"../AGENTS.md": ""})
