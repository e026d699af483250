"""The names of the secrets that a definition refers to. Their values are never looked up."""

import re

from nightdesk.definitions.parsing.fields import Fields

_EXPRESSION = re.compile(r"\$\{\{[^{}]*+\}\}")
_GITHUB_SECRET = re.compile(r"""\bsecrets(?:\.|\[["'])([A-Za-z_]\w*)""")
# ${NAME}, ${env:NAME}, {env:NAME}, {{ env.NAME }}, $env.NAME and $NAME
_VARIABLE = re.compile(r"(?:\$\{|\{env:|\{\{ ?env\.|\$env\.|\$)([A-Z][A-Z0-9_]*+)\b")
_SET_BY_THE_SYSTEM = re.compile(r"HOME|PATH|PWD|USER|TMPDIR|CLAUDE_(?:PLUGIN_\w+|\w+_DIR)")


def github_secrets(text: str) -> set[str]:
    return {name for expression in _EXPRESSION.findall(text) for name in _GITHUB_SECRET.findall(expression)}


def variables(value: object) -> set[str]:
    """Those that any text within `value` takes from the environment."""
    names = set()
    pending = [value]
    while pending:
        value = pending.pop()
        if isinstance(value, str):
            names |= {*_VARIABLE.findall(value), *github_secrets(value)}
        elif isinstance(value, Fields | list):
            pending += value.values() if isinstance(value, Fields) else value
    return {name for name in names if not _SET_BY_THE_SYSTEM.fullmatch(name)}
