"""The head and the tail of a stream of any size, in constant memory.

The server redacts each piece by itself, so a piece must never end in the middle of a credential.
"""

import re
import threading

# Where to cut, best first: a line's end; a space; anything else that no token holds.
_BOUNDARIES = [re.compile(rb"[\r\n]"), re.compile(rb"[ \t]"), re.compile(rb"""[\x00,;"'<>(){}\[\]]""")]
_CHARACTER_START = re.compile(rb"[^\x80-\xbf]")
# A private key is the one credential that spans lines.
_KEY_START = re.compile(rb"-----BEGIN [A-Z ]{0,20}PRIVATE KEY")
_KEY_END = re.compile(rb"-----END [A-Z ]{0,20}PRIVATE KEY[A-Z ]{0,8}-----")
_LONGEST_KEY = 16_000


class Excerpt:
    """One thread writes while another takes."""

    def __init__(self, *, head: int, tail: int, piece: int) -> None:
        self._head_room, self._tail_size, self._piece_size = head, tail, piece
        self._head = bytearray()
        self._tail = bytearray()
        self._dropped = 0
        self._lock = threading.Lock()

    def write(self, data: bytes) -> None:
        with self._lock:
            head, rest = data[: self._head_room], data[self._head_room :]
            self._head_room -= len(head)
            self._head += head
            self._tail += rest
            excess = max(len(self._tail) - self._tail_size, 0)
            del self._tail[:excess]
            self._dropped += excess

    def take_lines(self) -> list[str]:
        """The whole lines of the head that were not taken before."""
        with self._lock:
            end = _before_open_key(self._head, max(map(self._head.rfind, b"\r\n")) + 1)
            lines = bytes(self._head[:end])
            del self._head[:end]
        return self._pieces(lines)

    def take_rest(self) -> list[str]:
        """All that is left once the stream has ended."""
        with self._lock:
            head, tail, dropped = bytes(self._head), bytes(self._tail), self._dropped
        if not dropped:
            return self._pieces(head + tail)
        # The unfinished line that ends the head is only worth keeping where the head is nothing else.
        end, start = _last_cut(head), _first_cut(tail)
        if len(head) < self._piece_size and not _BOUNDARIES[0].search(head):
            end = 0
        omitted = len(head) - end + dropped + start
        return [
            *self._pieces(head[:end]),
            f"[{omitted:,} bytes of output left out]\n",
            *self._pieces(tail[start:]),
        ]

    def _pieces(self, data: bytes) -> list[str]:
        pieces = []
        while data:
            window = data[: self._piece_size]
            end = len(data) if window == data else _last_cut(window) or len(window)
            pieces.append(data[:end].decode(errors="backslashreplace"))
            data = data[end:]
        return pieces


def clip(text: str, limit: int) -> str:
    """`text`, or as much of its start as fits in `limit` characters."""
    if len(text) <= limit:
        return text
    start = text[: limit - 1].encode(errors="replace")
    return start[: _last_cut(start)].decode() + "…"


def _last_cut(data: bytes) -> int:
    backwards = data[::-1]
    for boundary in _BOUNDARIES:
        if found := boundary.search(backwards):
            return _before_open_key(data, len(data) - found.start())
    return len(data) - found.end() if (found := _CHARACTER_START.search(backwards)) else len(data)


def _first_cut(data: bytes) -> int:
    # A boundary at the very end would leave nothing, as with one enormous line.
    for boundary in _BOUNDARIES:
        if found := boundary.search(data.rstrip()):
            key_end = _KEY_END.search(data, 0, _LONGEST_KEY)
            if key_end and not _KEY_START.search(data, found.end(), key_end.start()):
                return key_end.end()
            return found.end()
    return found.start() if (found := _CHARACTER_START.search(data)) else 0


def _before_open_key(data: bytes | bytearray, end: int) -> int:
    """`end`, or the start of the private key that it would cut."""
    starts = [found.start() for found in _KEY_START.finditer(data, max(end - _LONGEST_KEY, 0), end)]
    return starts[-1] if starts and not _KEY_END.search(data, starts[-1], end) else end
