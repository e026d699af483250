"""What the formats need from a Markdown body."""

import re
from dataclasses import dataclass

_FENCE = re.compile(r"^[ \t]*+(`{3,}+|~{3,}+)([^`\n]*+)$", re.MULTILINE)
_CODE_SPAN = re.compile(r"`[^`\n]*+`")
_PROSE_LINE = re.compile(r"^[ \t]*+([^\W_].*)", re.MULTILINE)
_TITLE = re.compile(r"^#++[ \t]++(.+)", re.MULTILINE)


def without_fences(text: str) -> str:
    """`text` with spaces for its fenced code, so that offsets stay the same."""
    parts: list[str] = []
    position, opened = 0, None
    for fence in _FENCE.finditer(text):
        if opened is None:
            opened = fence
        elif fence[1].startswith(opened[1]) and not fence[2].strip():
            parts += text[position : opened.start()], " " * (fence.end() - opened.start())
            position, opened = fence.end(), None
    return "".join(parts) + text[position : opened.start() if opened else None]


def without_code(text: str) -> str:
    return _CODE_SPAN.sub(lambda span: " " * len(span[0]), without_fences(text))


def summary(text: str) -> str | None:
    """The first line of prose, else the title."""
    prose = without_fences(text[:4000].rpartition("\n")[0] if len(text) > 4000 else text)
    found = _PROSE_LINE.search(prose) or _TITLE.search(prose)
    return found[1].strip() if found else None


@dataclass(frozen=True)
class Row:
    line: int
    cells: list[str]


def first_table(text: str) -> list[Row]:
    """The first table's rows, the header first."""
    from markdown_it import MarkdownIt  # slow to import, and few folders need it

    rows: list[Row] = []
    for token in MarkdownIt().enable("table").disable("inline").parse(text):
        if token.type == "table_close":
            break
        if token.type == "tr_open" and token.map:
            rows.append(Row(token.map[0] + 1, []))
        elif token.type == "inline" and rows:
            rows[-1].cells.append(token.content.strip())
    return rows
