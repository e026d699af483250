"""Replaces the credentials in a text file as it streams by. Every other byte is kept."""

import codecs
import re

from nightdesk.infra.redaction import find_credentials, marker

# How far around a credential its signs may lie: the label before it, the end of a key's block after it.
_BEFORE, _AFTER = 4096, 32_768
_UNDECODED = re.compile("[\ud800-\udfff]")


def encoding_of(head: bytes) -> str:
    """UTF-16 where the file says so, as PowerShell's do. Anything else passes through UTF-8 unharmed."""
    return {codecs.BOM_UTF16_LE: "utf-16-le", codecs.BOM_UTF16_BE: "utf-16-be"}.get(head[:2], "utf-8")


class Redactor:
    def __init__(self, encoding: str) -> None:
        self._codec = encoding, "surrogateescape" if encoding == "utf-8" else "surrogatepass"
        self._decoder = codecs.getincrementaldecoder(encoding)(self._codec[1])
        # Text that was already passed on, up to `_sent`, and then text that is held back.
        self._text, self._sent = "", 0

    def feed(self, chunk: bytes) -> bytes:
        self._text += self._decoder.decode(chunk)
        return self._release(len(self._text) - _AFTER)

    def finish(self) -> bytes:
        unfinished_character = self._decoder.getstate()[0]
        return self._release(len(self._text)) + unfinished_character

    def _release(self, until: int) -> bytes:
        text, position = self._text, self._sent
        if until <= position:
            return b""
        parts: list[str] = []
        for credential in find_credentials(_UNDECODED.sub("\ufffd", text)):
            if credential.end > position and credential.start < until:
                parts += text[position : max(position, credential.start)], marker(text, credential)
                position = credential.end
        parts.append(text[position:until])
        position = max(position, until)
        kept_from = max(0, position - _BEFORE)
        self._text, self._sent = text[kept_from:], position - kept_from
        return "".join(parts).encode(*self._codec)
