"""Encryption at rest, for secrets that Nightdesk must read back: alert destinations and model keys."""

import base64
import os
import secrets
import tempfile
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from nightdesk.infra.secrets import digest

if TYPE_CHECKING:
    from cryptography.fernet import Fernet

SHORTEST_KEY = 32
KEY_FILE = "secret.key"


class SecretKeyError(Exception):
    """The key is missing or wrong. The message is for an admin, and holds no secret."""


class Vault:
    """Uses `key` where there is one. Else the file, which is made when the first secret is stored."""

    def __init__(self, key_file: Path, key: str | None = None) -> None:
        self._key_file, self._key = key_file, key

    def encrypt(self, text: str) -> bytes:
        if self._key is None and not self._key_file.exists():
            self._make_key_file(secrets.token_hex(32))
        return self._cipher().encrypt(text.encode())

    def decrypt(self, sealed: bytes) -> str:
        from cryptography.fernet import InvalidToken

        try:
            return self._cipher().decrypt(sealed).decode()
        except InvalidToken:
            raise SecretKeyError(
                "this secret was stored with another key: give every server and worker the same "
                f"NIGHTDESK_SECRET_KEY or {self._key_file.name}, or enter the secret again"
            ) from None

    def key(self) -> str | None:
        """None until the first secret is stored."""
        return self._key or (self._read_key_file() if self._key_file.exists() else None)

    def adopt(self, key: str) -> None:
        """Takes a backup's key. It never replaces another, which may be the only copy."""
        if self.key() is None:
            self._make_key_file(key)
        if self.key() != key:
            remedy = "unset NIGHTDESK_SECRET_KEY" if self._key else f"move {self._key_file} away"
            raise SecretKeyError(f"the backup's secrets were stored with another key: {remedy}")

    def _cipher(self) -> "Fernet":
        from cryptography.fernet import Fernet

        return Fernet(base64.urlsafe_b64encode(digest(self._key or self._read_key_file())))

    def _read_key_file(self) -> str:
        try:
            key = self._key_file.read_text(encoding="utf-8-sig").strip()
        except (OSError, ValueError):
            key = ""
        if len(key) < SHORTEST_KEY:
            raise SecretKeyError(
                f"the key for stored secrets is missing or unreadable: restore {self._key_file.name} "
                "in the data folder, or set NIGHTDESK_SECRET_KEY to its content"
            )
        return key

    def _make_key_file(self, key: str) -> None:
        self._key_file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        # A temporary file has mode 600. A link never replaces, so of two processes the first one's key stays.
        with tempfile.NamedTemporaryFile("w", dir=self._key_file.parent) as draft, suppress(FileExistsError):
            print(key, file=draft, flush=True)
            os.fsync(draft.fileno())
            self._key_file.hardlink_to(draft.name)
