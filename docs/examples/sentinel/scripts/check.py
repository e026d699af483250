"""Checks some URLs, and submits the result to Nightdesk as a standup."""

import argparse
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from http.client import HTTPException
from typing import NamedTuple
from urllib.request import urlopen

from nightdesk.client import Client, NightdeskError


class Check(NamedTuple):
    url: str
    milliseconds: int
    error: str | None


def check(url: str, timeout: float) -> Check:
    began, error = time.monotonic(), None
    try:
        urlopen(url, timeout=timeout).close()
    except (OSError, HTTPException, ValueError) as failure:
        error = str(failure)
    return Check(url, round((time.monotonic() - began) * 1000), error)


def web_address(text: str) -> str:
    if not text.startswith(("http://", "https://")):
        raise argparse.ArgumentTypeError(f"{text} does not start with http:// or https://")
    return text


def code(text: str) -> str:
    """A server chooses its own error's words, so they are kept from acting as Markdown."""
    return "`" + " ".join(text.replace("`", "'").replace("|", r"\|").split()) + "`"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("urls", nargs="+", type=web_address, metavar="URL")
    parser.add_argument("--timeout", type=float, default=10, help="in seconds")
    parser.add_argument("--slow", type=int, default=2000, help="a slower answer is a warning; in ms")
    parser.add_argument("--agent", default="Sentinel")
    options = parser.parse_args()

    with ThreadPoolExecutor(8) as pool:
        checks = list(pool.map(lambda url: check(url, options.timeout), options.urls))
    up = [each for each in checks if not each.error]
    slow = [each for each in up if each.milliseconds > options.slow]
    down = len(checks) - len(up)

    lines = [f"{len(up)} of {len(checks)} services answer" + (f", {len(slow)} slowly." if slow else "."), ""]
    lines += ["| Service | State | Time |", "|---|---|--:|"]
    for each in checks:
        state = f"**Down**: {code(each.error)}" if each.error else "Slow" if each in slow else "Up"
        lines.append(f"| {code(each.url)} | {state} | {each.milliseconds} ms |")
    report = Client(agent=options.agent).submit_report(
        title="Service check",
        content="\n".join(lines) + "\n",
        type="standup",
        status="critical" if down else "warning" if slow else "ok",
        metrics={
            "services_checked": len(checks),
            "errors_found": down,
            "avg_response_ms": round(sum(each.milliseconds for each in up) / len(up)) if up else None,
        },
    )
    print(report.view_url)
    return 1 if down else 0


if __name__ == "__main__":
    try:
        sys.exit(main())
    except NightdeskError as error:
        sys.exit(str(error))
