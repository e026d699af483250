"""What the server asks of the courier."""

import asyncio
import base64
import hmac
import json
import os
import re
import secrets
import sys
import time
from typing import Any
from urllib.parse import urlsplit

from nightdesk.infra.courier.addresses import Undeliverable, check_url

_PATIENCE_SECONDS = 60
_SECRET_PREFIX = "whsec_"
# `@everyone`, `<!channel>`, `<@&role>` and their kin. Apprise's Slack plugin needs no `<` before the `!`.
_PING = re.compile(r"[@!](?=\S)")
# The server's own credentials, which a plugin must not pick up for someone else's destination.
_WITHHELD = ("NIGHTDESK_", "AWS_", "APPRISE_")


async def service_of(url: str) -> str:
    """The name of the service that an Apprise URL reaches. Sends nothing."""
    check_url(url)
    return await _run("identify", url=url)


def webhook_host(url: str) -> str:
    check_url(url)
    try:
        parts = urlsplit(url)
        if parts.scheme in ("http", "https") and parts.hostname and parts.port != 0:
            return parts.hostname
    except ValueError:
        pass
    raise Undeliverable("a webhook's URL must look like https://example.com/alerts")


async def notify(url: str, *, title: str, body: str, link: str) -> None:
    await _run("notify", url=url, title=without_pings(title), body=f"{without_pings(body)}\n\n{link}")


def without_pings(text: str) -> str:
    """Looks the same, but no chat service reads a mention in it."""
    return _PING.sub("\\g<0>\N{ZERO WIDTH SPACE}", text).replace("<", "‹").replace(">", "›")


def new_signing_secret() -> str:
    return _SECRET_PREFIX + base64.b64encode(secrets.token_bytes(32)).decode()


async def post_signed(url: str, secret: str, id: str, event: dict[str, Any]) -> None:
    """As Standard Webhooks specifies. Every attempt carries the same id."""
    body, now = json.dumps(event), str(int(time.time()))
    key = base64.b64decode(secret.removeprefix(_SECRET_PREFIX))
    signature = base64.b64encode(hmac.digest(key, f"{id}.{now}.{body}".encode(), "sha256")).decode()
    headers = {"webhook-id": id, "webhook-timestamp": now, "webhook-signature": f"v1,{signature}"}
    await _run("post", url=url, body=body, headers=headers)


async def _run(errand: str, **arguments: object) -> str:
    # The URL travels on stdin, where no list of processes shows it.
    process = await asyncio.create_subprocess_exec(
        *(sys.executable, "-P", "-m", __package__, errand),
        stdin=asyncio.subprocess.PIPE,
        stdout=asyncio.subprocess.PIPE,
        stderr=asyncio.subprocess.DEVNULL,
        env={name: value for name, value in os.environ.items() if not name.startswith(_WITHHELD)},
    )
    try:
        async with asyncio.timeout(_PATIENCE_SECONDS):
            output, _ = await process.communicate(json.dumps(arguments).encode())
    except TimeoutError:
        raise Undeliverable(f"the receiver did not answer within {_PATIENCE_SECONDS} seconds") from None
    finally:
        if process.returncode is None:
            process.kill()
            await process.wait()
    answer = output.decode(errors="replace").strip()[:500]
    if process.returncode:
        raise Undeliverable(answer or f"the sender ended with code {process.returncode}")
    return answer
