"""The web app's own GraphQL operations, read from its source: they are what its screens really ask."""

import re
from functools import cache

from tests.support.web import WEB


@cache
def _definitions():
    files = sorted(file for file in (WEB / "src").rglob("*.ts*") if ".test." not in file.name)
    sources = "".join(file.read_text() for file in files)
    found = re.findall(r"graphql\(\s*`\s*((?:query|mutation|subscription|fragment) (\w+)[^`]*)`", sources)
    return {name: text for text, name in found if text.startswith("fragment")}, {
        name: text for text, name in found if not text.startswith("fragment")
    }


def operation(name):
    """With the fragments that it spreads."""
    fragments, operations = _definitions()
    parts = [operations[name]]
    for part in parts:
        for spread in re.findall(r"\.\.\.(\w+)", part):
            if fragments[spread] not in parts:
                parts.append(fragments[spread])
    return "\n".join(parts)


def queries():
    """By name."""
    return {name: operation(name) for name, text in _definitions()[1].items() if text.startswith("query")}
