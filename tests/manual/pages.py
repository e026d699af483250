"""The manual's pages, taken apart."""

import re
from pathlib import Path

from markdown_it import MarkdownIt

ROOT = Path(__file__).parents[2]
_FILES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").rglob("*.md"))]
PAGES = {str(file.relative_to(ROOT)): MarkdownIt("js-default").parse(file.read_text()) for file in _FILES}


def _inline(page, *types):
    return [child for token in PAGES[page] for child in token.children or [] if child.type in types]


def blocks(page, *languages):
    """Its fenced code, in any language unless some are given."""
    fences = [token for token in PAGES[page] if token.type == "fence"]
    return [fence.content for fence in fences if not languages or fence.info in languages]


def spans(page):
    return [span.content for span in _inline(page, "code_inline")]


def links(page):
    return [link.attrs.get("href") or link.attrs["src"] for link in _inline(page, "link_open", "image")]


def anchors(page):
    """As GitHub makes them from headings."""
    tokens = PAGES[page]
    headings = [
        tokens[place + 1].content for place, token in enumerate(tokens) if token.type == "heading_open"
    ]
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def found(pattern):
    """Each match in any page's code, with its page."""
    code = [(page, text) for page in PAGES for text in blocks(page) + spans(page)]
    matches = {(page, match) for page, text in code for match in re.findall(pattern, text)}
    assert matches, f"Nothing in the manual matches {pattern}"
    return matches
