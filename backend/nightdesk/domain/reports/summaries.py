from itertools import pairwise

from markdown_it import MarkdownIt

from nightdesk.infra.terminal import plain

SUMMARY_LENGTH = 200

_markdown = MarkdownIt("commonmark", {"html": False}).enable("table")


def summary_of(content: str) -> str | None:
    """The words of the first paragraph, else of whatever comes first, without their Markdown."""
    tokens = _markdown.parse(plain(content[:2000]).lstrip("\ufeff"))
    inlines = [(before.type, token) for before, token in pairwise(tokens) if token.type == "inline"]
    for _, inline in sorted(inlines, key=lambda pair: pair[0] != "paragraph_open"):
        parts = (" " if child.type.endswith("break") else child.content for child in inline.children or [])
        if words := one_line("".join(parts)):
            return words
    return None


def one_line(text: str, length: int = SUMMARY_LENGTH) -> str:
    line = " ".join(plain(text).split())
    return line if len(line) <= length else line[: length - 1].rstrip() + "…"
