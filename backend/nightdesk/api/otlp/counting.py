"""Counts an export's spans in its protobuf bytes. Parsed, an empty span takes seventy times its size."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

# The field numbers of `resource_spans`, `scope_spans` and `spans`.
_WAY_TO_SPANS = 1, 2, 2
_VARINT, _DELIMITED = 0, 2
_FIXED_SIZES = {1: 8, 5: 4}


def holds_more_spans_than(most: int, body: bytes) -> bool:
    """A span with a resource and a scope of its own is seven fields, so more than that are too many too."""
    fields = list(islice(_fields(memoryview(body), _WAY_TO_SPANS), 7 * most + 1))
    return len(fields) > 7 * most or sum(fields) > most


def _fields(message: memoryview, way: tuple[int, ...]) -> Iterator[bool]:
    """For each field on the way, whether it is a span. What is malformed is left to the real parser."""
    place = 0
    with suppress(IndexError):
        while place < len(message):
            tag, place = _varint(message, place)
            size, is_on_the_way = _FIXED_SIZES.get(tag & 7, 0), tag == way[0] << 3 | _DELIMITED
            if tag & 7 in (_VARINT, _DELIMITED):
                value, place = _varint(message, place)
                size = value if tag & 7 == _DELIMITED else 0
            yield is_on_the_way and len(way) == 1
            if is_on_the_way and len(way) > 1:
                yield from _fields(message[place : place + size], way[1:])
            place += size


def _varint(message: memoryview, start: int) -> tuple[int, int]:
    value = 0
    for length in range(10):
        value |= (message[start + length] & 0x7F) << 7 * length
        if message[start + length] < 0x80:
            break
    return value, start + length + 1
