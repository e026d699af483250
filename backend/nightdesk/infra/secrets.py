"""Secrets that Nightdesk makes (tokens, sessions, links) and passwords. Only their hashes are stored."""

import asyncio
import hashlib
import secrets
import string
from concurrent.futures import ThreadPoolExecutor

from argon2 import PasswordHasher
from argon2.exceptions import VerificationError

_ALPHABET = string.ascii_letters + string.digits
_hasher = PasswordHasher()
# Each hash takes 64 MiB, so a crowd at the sign-in form waits its turn.
_hashing = ThreadPoolExecutor(max_workers=2, thread_name_prefix="passwords")


def new_secret(kind: str) -> str:
    """238 random bits, in a shape that redaction recognises."""
    return f"nd_{kind}_" + "".join(secrets.choice(_ALPHABET) for _ in range(40))


def digest(secret: str) -> bytes:
    return hashlib.sha256(secret.encode(errors="replace")).digest()


async def hash_password(password: str) -> str:
    return await asyncio.get_running_loop().run_in_executor(_hashing, _hasher.hash, password)


async def password_matches(password: str, stored: str | None) -> bool:
    if stored is None:
        await hash_password(password)  # An unknown handle takes as long to refuse as a wrong password.
        return False
    try:
        return await asyncio.get_running_loop().run_in_executor(_hashing, _hasher.verify, stored, password)
    except VerificationError:
        return False
