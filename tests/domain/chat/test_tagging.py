import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it.token import Token

from nightdesk.domain.chat.tagging import handles_in


@pytest.mark.parametrize(
    "text",
    [
        "@ada",
        "@ADA, look",
        "Ask @Ada.",
        "(@ada)",
        "@ada's turn",
        "**@ada** and _@ada_",
        "cc:@ada",
        "@ada—now",
        "@ada...",
        "- [ ] @ada\r\n",
        "> @ada",
        "| who |\n|---|\n| @ada |",
        "`code` @ada `more`",
        "See https://example.com/a @ada",
        "An open ` tick @ada",
    ],
)
def test_a_handle_in_prose_is_a_tag(text):
    assert handles_in(text) == {"ada"}


@pytest.mark.parametrize(
    "text",
    [
        "`@ada`",
        "``a ` @ada``",
        "```\n@ada\n```",
        "~~~py\n@ada",
        "    @ada",
        "grace@ada.org",
        "grace+x@ada",
        "grace.@ada.org",
        "https://example.com/@ada",
        "https://example.com/?who=@ada",
        "<https://example.com/@ada>",
        "www.example.com/@ada",
        "example.com/@ada",
        "[profile](https://example.com/@ada)",
        "[@ada](https://example.com)",
        "@ada/package",
        "@ada@example.social",
        "@ ada",
    ],
)
def test_a_handle_in_code_a_url_or_an_address_is_not(text):
    assert handles_in(text) == set()


def test_a_tag_is_a_whole_handle_in_any_script():
    assert handles_in("@ada-2/@grace,@Émile @रमेश @adam") == {"ada-2", "grace", "émile", "रमेश", "adam"}


@given(st.text(max_size=200))
def test_nothing_that_follows_takes_a_tag_away_and_nothing_fenced_makes_one(text):
    assert "ada" in handles_in(f"@ada\n\n{text}")
    assert handles_in(f"{'`' * 201}\n{text} @ada") == set()


def test_a_wide_table_with_short_rows_is_not_filled_up_and_still_tags(monkeypatch):
    made, make = [], Token.__post_init__
    monkeypatch.setattr(Token, "__post_init__", lambda token: made.append(make(token)))
    assert handles_in("|@ada" + "|a" * 200 + "|\n" + "|-" * 201 + "|\n" + "a\n" * 200) == {"ada"}
    assert 0 < len(made) < 1000
