import subprocess
import tempfile
from pathlib import Path

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from nightdesk.definitions import Kind, Tool
from nightdesk.definitions.editing.checking import findings_on
from nightdesk.definitions.editing.lines import EditError, changes_of_edit, lines_of
from nightdesk.definitions.editing.patches import patch_of
from nightdesk.definitions.editing.privileges import privilege_in
from nightdesk.definitions.editing.rewriting import apply_edit, redacted_text, undo_edit

KEY = "ghp_" + "a1B2c3D4e5" * 3 + "f6G7h8"
PEM = "-----BEGIN PRIVATE KEY-----\n" + "MIIEvQIBADANBgkqhkiG9w0BAQEFAASC\n" * 3 + "-----END PRIVATE KEY-----"
WORDS = st.sampled_from(["", "one", "two", "é\u2028é", "-- x", "\\", "@@ y", "\f"])


@st.composite
def edited_files(draw, ends):
    """A file's bytes, its redacted text, and that text after an edit that may be made."""
    lines = draw(st.lists(WORDS | st.sampled_from([f"token {KEY}", PEM]), max_size=14))
    text = "".join(line + draw(ends) for line in "\n".join(lines).split("\n")) + draw(WORDS)
    data = draw(st.sampled_from([b"", b"\xef\xbb\xbf"])) + text.encode()
    before = redacted_text(data)
    after = before.split("\n")
    for _ in range(draw(st.integers(1, 3))):
        at = draw(st.integers(0, len(after)))
        after[at : at + draw(st.integers(0, 2))] = draw(st.lists(WORDS, max_size=2))
    after = "\n".join(after)
    try:
        assume(changes_of_edit(lines_of(before), lines_of(after)))
    except EditError:
        assume(False)
    return data, before, after


@given(edited_files(st.sampled_from(["\n", "\r\n"])))
def test_an_edit_gives_its_text_keeps_each_secret_and_is_undone_exactly(case):
    data, before, after = case
    written, line_ends = apply_edit(data, before, after)
    assert (redacted_text(written), written.count(KEY.encode())) == (after, data.count(KEY.encode()))
    assert undo_edit(written, before, after, line_ends).data == data


@settings(max_examples=120)
@given(
    st.sampled_from(["\n", "\r\n"]).flatmap(lambda end: edited_files(st.just(end))), st.sampled_from('a é"\t')
)
def test_git_makes_of_a_patch_what_the_folder_would_write(case, letter):
    data, before, after = case
    name = f"x{letter}y.md"
    patch = patch_of(name, before, after, crlf=b"\r" in data, bom=data.startswith(b"\xef\xbb\xbf"))
    assert "redacted" not in patch.text
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, name).write_bytes(data)
        command = ["git", "apply", *["--unidiff-zero"] * patch.lacks_context]
        subprocess.run(command, input=patch.text.encode(), cwd=folder, check=True)
        assert Path(folder, name).read_bytes() == apply_edit(data, before, after).data


def test_a_line_that_is_not_utf_8_is_not_changed_since_undo_could_not_bring_it_back():
    with pytest.raises(EditError, match=r"line 1 .* not UTF-8"):
        apply_edit(b"Caf\xe9\n", "Caf\ufffd\n", "Café\n")


AGENT = "---\nname: scout\ndescription: Looks\ntools: Read\n---\nLook around.\n"


@pytest.mark.parametrize(
    ("old", "new", "privileged"),
    [
        ("around", "twice! Mail `ops@example.com`, or ask @ada.", False),
        ("Looks", "Looks twice\nmodel: haiku", False),
        ("Looks", "Use when: late", False),
        ("Read", "Read, Bash", True),
        ("tools: Read\n", "", True),
        ("Looks\ntools: Read", '"Looks\n  tools: Read"', True),
        ("Looks", "[Looks\n  a: b: c", True),
        ("Read", "Read\npermissionMode: bypassPermissions", True),
        ("Read", "Read\nhooks: {Stop: []}", True),
        ("scout", "admin", True),
        ("---\nname", "\n---\nname", True),
        ("---\nname", "Hello\n---\nname", True),
        ("around", "at !`ls`", True),
        ("around.", "at\n```!\nls\n```", True),
        ("around", "at @~/notes.txt", True),
    ],
)
def test_only_prose_and_plain_fields_of_an_agent_are_unprivileged(old, new, privileged):
    for before, after in (AGENT, AGENT.replace(old, new)), (AGENT.replace(old, new), AGENT):
        assert bool(privilege_in("a.md", Kind.AGENT, Tool.CLAUDE_CODE, before, after)) is privileged


@pytest.mark.parametrize(
    ("path", "kind", "tool", "text", "privileged"),
    [
        ("a.toml", Kind.AGENT, Tool.CODEX, 'developer_instructions = "X"', False),
        ("a.toml", Kind.AGENT, Tool.CODEX, 'sandbox_mode = "X"', True),
        ("a.toml", Kind.SKILL, Tool.GEMINI, 'prompt = "\\u0021{X}"', True),
        ("agents.yaml", Kind.AGENT, Tool.CREWAI, "a:\n  goal: X\n", False),
        ("agents.yaml", Kind.AGENT, Tool.CREWAI, "a:\n  tools: [X]\n", True),
        ("a.md", Kind.WORKFLOW, Tool.GH_AW, "X", True),
        ("a.md", Kind.GUARDRAIL, Tool.AGENTS_FOLDER, "X", True),
        ("a.js", Kind.WORKFLOW, Tool.CLAUDE_CODE, "X", True),
        ("promptfooconfig.yaml", Kind.EVAL, Tool.PROMPTFOO, "description: X", True),
    ],
)
def test_in_other_files_only_known_prompts_are_unprivileged(path, kind, tool, text, privileged):
    assert bool(privilege_in(path, kind, tool, text, text.replace("X", "Y"))) is privileged


@pytest.mark.parametrize(
    ("folder", "path"),
    [
        ("repo", ".claude/agents/a.md"),
        (".claude", "agents/a.md"),
        ("..", "plugins/x/agents/a.md"),
        ("agents", "a.md"),
    ],
)
def test_a_result_is_checked_wherever_in_a_tools_layout_its_folder_begins(folder, path):
    after = AGENT.replace("description: Looks\n", "")
    [finding] = findings_on(folder, path, Kind.AGENT, Tool.CLAUDE_CODE, AGENT, after)
    assert finding.message == "`description` is missing"


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (AGENT.replace("Looks", "Runs !`ls`"), AGENT.replace("around", "at !`ls`")),
        (f"{AGENT}```\n@notes.md\n```\n", f"{AGENT}@notes.md\n"),
    ],
)
def test_bringing_an_idle_command_or_import_to_life_is_privileged(before, after):
    assert privilege_in("a.md", Kind.SKILL, Tool.CLAUDE_CODE, before, after)


@pytest.mark.parametrize(
    ("path", "privileged"), [("scout.md", False), ("scout/SKILL.md", False), ("admin.md", True)]
)
def test_an_item_cannot_be_renamed_by_dropping_its_name_and_then_giving_another(path, privileged):
    nameless = AGENT.replace("name: scout\n", "")
    for before, after in (AGENT, nameless), (nameless, AGENT):
        assert bool(privilege_in(path, Kind.AGENT, Tool.CLAUDE_CODE, before, after)) is privileged
