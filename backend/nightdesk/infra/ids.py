"""Opaque ids such as `rep_01jgk3…`, the same on every door."""

import re
import secrets
import time

_ALPHABET = "0123456789abcdefghjkmnpqrstvwxyz"
_ID = re.compile(r"[a-z]{3}_[0-9a-z]{22}")


def new_id(prefix: str) -> str:
    # The time leads, so that new rows land at the end of an index.
    bits = (time.time_ns() // 1000) << 56 | secrets.randbits(56)
    return f"{prefix}_" + "".join(_ALPHABET[bits >> shift & 31] for shift in range(105, -1, -5))


def is_id(text: str) -> bool:
    return _ID.fullmatch(text) is not None
