import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from nightdesk.cli.agent_commands import title_of
from tests.support.commands import nightdesk, report_at


@pytest.fixture
def call(served, agent_name):
    def run(*arguments, **options):
        return nightdesk(*arguments, "--agent", agent_name, "--data-dir", served.data_dir, env={}, **options)

    return run


def test_a_file_from_windows_is_titled_by_its_heading_and_kept_as_it_is(served, call, tmp_path):
    text = "# Café report\r\n\r\nAll well.\r\n"
    (tmp_path / "notes.md").write_bytes(text.encode("utf-8-sig"))
    done = call("report", tmp_path / "notes.md", "--type", "AUDIT", "--metrics", '{"errors": 2}')
    report = report_at(served, done.stdout.decode())
    assert (report["title"], report["content"]) == ("Café report", text)
    assert (report["type"], report["status"], report["metrics"]) == ("AUDIT", "INFO", {"errors": 2})


def test_standard_input_is_a_report_and_a_key_makes_it_count_once(served, call):
    first, again = (call("report", "-", "--idempotency-key", "k", input=b"Plain words.") for _ in range(2))
    assert first.stdout == again.stdout
    assert report_at(served, first.stdout.decode())["title"] == "Report"


@pytest.mark.parametrize(
    ("content", "title"),
    [
        ("Intro\n\n## Second level ##\n# Later", "Second level"),
        ("---\n# a comment\n---\n# Real", "Real"),
        ("```sh\n# a comment\n```\nUnderlined\r\n====\r\n", "Underlined"),
        ("# Learning C#", "Learning C#"),
        ("# Old Mac\r\rText", "Old Mac"),
        ("#hashtag\n#\n", "fallback"),
    ],
)
def test_the_title_is_the_first_heading(content, title):
    assert title_of(content, "fallback") == title


@settings(derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(["# ", "#", "\n", "\r\n", "```", "---", "=", " ", "\xa0", "é" * 200])))
def test_a_title_is_always_one_line_that_the_server_takes(parts):
    title = title_of("".join(parts), "fallback")
    assert title.strip() and len(title) <= 255 and "\n" not in title


@pytest.mark.parametrize(
    ("content", "cause"),
    [(None, "No such file"), (b" \n", "blank")],
    ids=["missing", "blank"],
)
def test_a_file_that_cannot_be_a_report_is_refused_in_one_line(call, tmp_path, content, cause):
    if content:
        (tmp_path / "file").write_bytes(content)
    done = call("report", tmp_path / "file")
    [line] = done.stderr.decode().splitlines()
    assert done.returncode == 1
    assert cause in line


@pytest.mark.parametrize(
    ("content", "cause"), [(b"caf\xe9", "not UTF-8"), (b"x" * 11_000_000, "10 MB")], ids=["latin-1", "huge"]
)
def test_standard_input_must_be_text_that_goes_inline(call, content, cause):
    done = call("report", "-", input=content)
    assert (done.returncode, cause in done.stderr.decode()) == (1, True)


def test_an_issue_is_filed_with_its_detail_from_standard_input(served, call):
    done = call(
        "issue", "Search is down", "--detail", "-", "--kind", "tool_failure", "--tool", "web", input=b"503"
    )
    query = "query($id: ID!) { issue(id: $id) { summary detail kind toolName } }"
    assert served.graphql(query, id=done.stdout.decode().strip())["issue"] == {
        "summary": "Search is down",
        "detail": "503",
        "kind": "TOOL_FAILURE",
        "toolName": "web",
    }
