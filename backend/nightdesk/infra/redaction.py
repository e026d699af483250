"""Finds credentials in text, and replaces them with a visible marker."""

import re
from collections.abc import Iterator
from typing import NamedTuple

import redact_secret

# Callers bound the text's size, so the library need not refuse any.
_NO_LIMITS = redact_secret.WholeInputLimits(max_input_bytes=2**31, max_findings=2**31)

# A colour code or a JSON escape ends in a letter, which hides the start of a key that follows it.
_ESCAPES = re.compile(r"\x1b\[[0-9;]{0,32}[A-Za-z]|\\(?:[nrt]|u001b\[[0-9;]{0,32}[A-Za-z])")

# Shapes that the library misses, each with a word that must be present: looking for it is the faster test.
_SHAPES = [
    ("nightdesk_token", "nd_", re.compile(r"(nd_[a-z]{3,10}_[A-Za-z0-9]{40})")),
    ("openai_api_key", "sk-", re.compile(r"\b(sk-(?:proj|svcacct|admin)-[\w-]{32,})")),
    (
        "private_key",
        "private key",
        re.compile(r"(-----BEGIN [A-Z ]{0,20}PRIVATE KEY-----(?:\s{1,80}[A-Za-z0-9+/=]{16,})+)"),
    ),
    (
        "password",
        "passw",
        re.compile(
            r"""(?:passw(?:or)?d\\?["']?[ \t]{0,8}[:=][ \t]{0,8}|--password[ ](?!-))"""
            r"""(?:\\?"([^"\\\r\n]{1,256})\\?"|'([^'\r\n]{1,256})'|([^\s"'\\]{1,256})(?!\S))""",
            re.IGNORECASE,
        ),
    ),
]

# What stands after `password:` or `api_key=` without being one: a state, a variable or a mask.
_NOT_A_SECRET = re.compile(
    r"(?:required|missing|expired|invalid|incorrect|wrong|unset|empty|changed|rotated|reset|revoked|rejected"
    r"|denied|failed|valid|undefined|null|none|nil|true|false|yes|no|not|ok|the|it|an?|str|string)\W*"
    r"|\$[A-Z_][A-Z0-9_]*|(?:\$[({]|\{\{|<|\[redacted:).*|\W+",
    re.IGNORECASE,
)


class Credential(NamedTuple):
    start: int
    end: int
    kind: str


def find_credentials(text: str) -> list[Credential]:
    """Where `text` holds credentials: in order, with no overlaps."""
    found = [*_scan(text), *_scan_behind_escapes(text)]
    merged: list[Credential] = []
    for credential in sorted(found, key=lambda credential: credential.start):
        if merged and credential.start < merged[-1].end:
            merged[-1] = merged[-1]._replace(end=max(merged[-1].end, credential.end))
        else:
            merged.append(credential)
    return merged


def redact(text: str) -> str:
    """`text` with `[redacted:kind]` for each credential. The rest, and the count of lines, stay as given."""
    parts: list[str] = []
    position = 0
    for credential in find_credentials(text):
        parts += text[position : credential.start], marker(text, credential)
        position = credential.end
    return "".join(parts) + text[position:] if parts else text


def marker(text: str, credential: Credential) -> str:
    return f"[redacted:{credential.kind}]" + "\n" * text.count("\n", credential.start, credential.end)


def _scan_behind_escapes(text: str) -> Iterator[Credential]:
    """Scans each line that holds an escape again, with its escapes blanked."""
    end = 0 if "\\" in text or "\x1b" in text else len(text)
    while escape := _ESCAPES.search(text, end):
        start, end = text.rfind("\n", 0, escape.start()) + 1, text.find("\n", escape.end()) + 1 or len(text)
        for found in _scan(_ESCAPES.sub(lambda blanked: " " * len(blanked[0]), text[start:end])):
            yield Credential(start + found.start, start + found.end, found.kind)


def _scan(text: str) -> Iterator[Credential]:
    for finding in redact_secret.scan(text, limits=_NO_LIMITS):
        if finding.type != "contextual_secret":
            yield Credential(finding.start, finding.end, finding.type)
        elif not _NOT_A_SECRET.fullmatch(text, finding.start, finding.end):
            yield Credential(finding.start, finding.end, "secret")

    lowered = text.lower()
    for kind, word, shape in _SHAPES:
        if word in lowered:
            for match in shape.finditer(text):
                value = match.lastindex or 0
                if not _NOT_A_SECRET.fullmatch(match[value]):
                    yield Credential(*match.span(value), kind)
