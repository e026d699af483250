"""The courier's process. It prints its answer, or why it failed."""

import json
import re
import sys
from typing import TYPE_CHECKING, Any
from urllib.parse import unquote

from nightdesk.infra.courier.addresses import Undeliverable, check_socket

if TYPE_CHECKING:
    from apprise import NotifyBase

_TIMEOUT_SECONDS = 15


def identify(url: str) -> str:
    def stay_offline(event: str, _: object) -> None:
        if event in ("socket.getaddrinfo", "socket.connect"):
            raise OSError("reading a URL calls nobody")

    sys.addaudithook(stay_offline)
    return str(_service(url).service_name)


def notify(url: str, title: str, body: str) -> str:
    from apprise import Apprise, NotifyFormat, NotifyType

    service = _service(url)
    # Either would let a message that nobody accepted pass for delivered.
    service.optional = service.redirects = False
    result = Apprise(service).notify(body, title, NotifyType.WARNING, body_format=NotifyFormat.TEXT)
    if not result:
        reasons = [entry.message for entry in result.logs()]
        raise Undeliverable(
            _without_secrets(reasons[-1], url) if reasons else "the receiver did not accept it"
        )
    return "accepted"


def post(url: str, body: str, headers: dict[str, str]) -> str:
    import requests

    headers = headers | {"content-type": "application/json", "user-agent": "Nightdesk"}
    try:
        answer = requests.post(
            url, body.encode(), headers=headers, timeout=_TIMEOUT_SECONDS, allow_redirects=False, stream=True
        )
    except requests.RequestException as error:
        # Its own text quotes the URL.
        raise Undeliverable(f"the receiver could not be reached ({type(error).__name__})") from None
    if not 200 <= answer.status_code < 300:
        raise Undeliverable(f"the receiver answered {answer.status_code}")
    return "accepted"


def _service(url: str) -> "NotifyBase":
    from apprise import Apprise, AppriseAsset

    # A URL can name a template or a key file, which must not be one of the server's files.
    asset = AppriseAsset(
        app_id="Nightdesk",
        app_desc="Nightdesk",
        app_url="",
        image_url_mask="",
        image_url_logo="",
        reject_path="*",
    )
    service = Apprise.instantiate(url, asset)
    if service is None:
        raise Undeliverable(
            "Apprise does not understand this URL: try one such as slack://…, tgram://… or mailtos://…; "
            "for an https:// address of your own, choose a webhook"
        )
    return service


def _without_secrets(reason: str, url: str) -> str:
    """A plugin's complaint may quote a token or a topic from its URL."""
    for part in sorted(re.split(r"[/:@?&=]", unquote(url.partition("://")[2])), key=len, reverse=True):
        if len(part) >= 6:
            reason = reason.replace(part, "…")
    return reason


def main() -> None:
    refusals: list[Undeliverable] = []

    def guard(event: str, arguments: tuple[Any, ...]) -> None:
        try:
            check_socket(event, arguments)
        except Undeliverable as refusal:
            refusals.append(refusal)  # A plugin may swallow it, and give a vaguer reason.
            raise

    sys.addaudithook(guard)
    errand: Any = {"identify": identify, "notify": notify, "post": post}[sys.argv[1]]
    try:
        print(errand(**json.load(sys.stdin)))
    except Undeliverable as problem:
        print(next(iter(refusals), problem))
        sys.exit(1)


if __name__ == "__main__":
    main()
