"""Finds the server, and speaks GraphQL to it."""

import json
import os
import re
import time
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any, Self, TypeVar
from urllib.parse import urlsplit

from nightdesk.client.credentials import FILE_NAME, find_data_dir, read_credentials
from nightdesk.client.errors import NotConfigured, Refused, Throttled, Unavailable

Json = dict[str, Any]
Body = bytes | Iterable[bytes] | None
T = TypeVar("T")

_FIRST_PAUSE_SECONDS = 0.25
_CODES = {401: "UNAUTHENTICATED", 403: "FORBIDDEN", 413: "LIMIT_REACHED"}


class Connection:
    def __init__(self, url: str, token: str, *, timeout: float = 30, retries: int = 0) -> None:
        if not re.fullmatch(r"https?://(\[[0-9a-fA-F:]+\]|[\w.-]+)(:\d{1,5})?(/[!-~]*)?", url):
            raise NotConfigured("The server's URL must look like https://desk.example.com.")
        if not re.fullmatch(r"[!-~]+", token):
            raise NotConfigured("The token holds characters that no token has.")
        self.url, self.token = url.rstrip("/"), token
        self._timeout, self._retries = timeout, retries
        # On the monotonic clock: the end of the last Retry-After.
        self._not_before = 0.0

    @classmethod
    def find(
        cls,
        url: str | None = None,
        token: str | None = None,
        data_dir: Path | str | None = None,
        *,
        timeout: float = 30,
        retries: int = 0,
    ) -> Self:
        """What is given, else the environment, else the credentials that a server on this machine wrote."""
        url = (url or os.environ.get("NIGHTDESK_URL", "")).strip()
        token = (token or os.environ.get("NIGHTDESK_TOKEN", "")).strip()
        if not token and "NIGHTDESK_RUN_ID" in os.environ:
            # A wrapped command must not get the admin's rights just because its run has no token.
            raise NotConfigured("This run has no token: it could not be started on the server.")
        if not (url and token):
            folder = find_data_dir(data_dir)
            stored = read_credentials(folder)
            if stored is None:
                raise NotConfigured(
                    f"Set NIGHTDESK_URL and NIGHTDESK_TOKEN: there is no readable {folder / FILE_NAME}."
                )
            if url and url.rstrip("/") != stored.url:
                raise NotConfigured(f"Set NIGHTDESK_TOKEN: the one in {FILE_NAME} is for {stored.url} only.")
            url, token = stored.url, token or stored.token
        return cls(url, token, timeout=timeout, retries=retries)

    def mutate(self, name: str, input: Json, selection: str = "") -> Json:
        """The payload of a mutation. Its input holds an idempotency key, so it can be sent again."""
        query = (
            f"mutation($input: {name[0].upper()}{name[1:]}Input!) "
            f"{{ {name}(input: $input) {{ {selection} userErrors {{ code field message }} }} }}"
        )
        payload: Json = self.persist(lambda: self.execute(query, {"input": _given(input)}))[name]
        if problems := payload["userErrors"]:
            message = "; ".join(problem["message"] for problem in problems)
            raise Refused(problems[0]["code"], message, problems[0]["field"])
        return payload

    def persist(self, call: Callable[[], T]) -> T:
        """Waiting out a Retry-After uses up no retry, and lasts no longer than the timeout."""
        deadline, attempt = time.monotonic() + self._timeout, 0
        while True:
            try:
                return call()
            except Throttled:
                if self._not_before > deadline:
                    raise
                time.sleep(max(0, self._not_before - time.monotonic()))
            except Unavailable:
                if attempt == self._retries:
                    raise
                time.sleep(_FIRST_PAUSE_SECONDS * 2**attempt)
                attempt += 1

    def execute(self, query: str, variables: Json) -> Json:
        try:
            body = json.dumps({"query": query, "variables": variables}, allow_nan=False).encode()
        except (TypeError, ValueError) as error:
            raise Refused("INVALID", f"This cannot be sent as JSON: {error}") from None
        reply = self.request("POST", "/graphql", body, {"Content-Type": "application/json"}, answer="data")
        return dict(reply)

    def request(self, method: str, route: str, body: Body, headers: dict[str, str], *, answer: str) -> Any:
        """The field `answer` of a reply in JSON. Every door gives its errors in one shape."""
        status, content = self.send(method, route, body, headers)
        try:
            reply = json.loads(content)
        except ValueError:
            reply = None
        match reply:
            case {"errors": [{"message": str(message)} as error, *_]}:
                code = error.get("extensions", {}).get("code") or _CODES.get(status, "INVALID")
                if status >= 500 or code in ("INTERNAL", "UNAVAILABLE"):
                    raise Unavailable(f"Nightdesk at {self.url} had a fault: {message}")
                raise Refused(code, message)
            case dict() if isinstance(reply.get(answer), dict | str):
                return reply[answer]
        if status in _CODES:
            raise Refused(
                _CODES[status], f"{self.url} answered {status}: {content[:200].decode(errors='replace')}"
            )
        raise Unavailable(f"{self.url} answered with status {status}, and not as Nightdesk does.")

    def send(self, method: str, route: str, body: Body, headers: dict[str, str]) -> tuple[int, bytes]:
        from http.client import HTTPException
        from urllib import request

        self._require_turn()
        # No handler for redirects, and a proxy only as a tunnel for TLS: the token goes to this URL alone.
        opener = request.OpenerDirector()
        opener.add_handler(request.HTTPHandler())
        if urlsplit(self.url).scheme == "https":
            opener.add_handler(request.ProxyHandler())
            opener.add_handler(request.HTTPSHandler())
        headers = headers | {"Authorization": f"Bearer {self.token}"}
        try:
            with opener.open(
                request.Request(self.url + route, body, headers, method=method), timeout=self._timeout
            ) as reply:
                if reply.status == 429:
                    asked = re.fullmatch(r"[0-9]{1,9}", reply.headers.get("Retry-After", "").strip())
                    self._not_before = time.monotonic() + max(1, int(asked[0]) if asked else 1)
                    self._require_turn()
                return reply.status, reply.read()
        except (OSError, HTTPException, OverflowError, UnicodeError) as error:
            reason = getattr(error, "reason", error)
            raise Unavailable(f"Cannot reach Nightdesk at {self.url}: {reason}") from error

    def _require_turn(self) -> None:
        if (wait := self._not_before - time.monotonic()) > 0:
            raise Throttled(f"Nightdesk at {self.url} takes no more calls from this token for {wait:.0f} s")


def new_key() -> str:
    return os.urandom(16).hex()


def _given(input: Json) -> Json:
    return {name: value for name, value in input.items() if value is not None}
