"""Sends the files of one report ahead of it."""

from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Self
from urllib.parse import quote, urlencode

from nightdesk.client.connection import Connection, Json
from nightdesk.client.errors import NightdeskError, Refused


class Uploads:
    """On leaving its `with` block, whatever no report took is removed again."""

    def __init__(self, connection: Connection, context: Json) -> None:
        self._connection, self._key = connection, context["idempotencyKey"]
        self._query = urlencode({name: context[name] for name in ("agent", "workspace") if context[name]})
        self._sent: list[str] = []

    def send(self, file: Path | str) -> str:
        """Its path in the workspace. It follows from the key and the content, so a repeat is seen as one."""
        from hashlib import file_digest, sha256

        file = Path(file)
        if file.exists() and not file.is_file():
            raise Refused("INVALID", f"{file} is not a plain file, so it cannot be sent as one.")
        with file.open("rb") as stream:
            digest = file_digest(stream, lambda: sha256(self._key.encode())).hexdigest()
            size = stream.tell()
        name = file.name.encode(errors="replace").decode().replace("\\", "_")
        self._sent.append(route := f"/files/uploads/{digest[:16]}/{quote(name)}?{self._query}")
        return self._connection.persist(partial(self._put, route, file, size))

    def _put(self, route: str, file: Path, size: int) -> str:
        with file.open("rb") as stream:
            # A log may still be growing.
            chunks = (stream.read(min(2**20, size - start)) for start in range(0, size, 2**20))
            headers = {"Content-Length": str(size)}
            return str(self._connection.request("PUT", route, chunks, headers, answer="path"))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        for route in self._sent:
            with suppress(NightdeskError):
                self._connection.send("DELETE", route, None, {})
