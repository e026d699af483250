import sys
from contextlib import suppress
from typing import NoReturn


def warn(message: str) -> None:
    # With nowhere to write, the exit code must still be the right one.
    with suppress(OSError):
        if sys.stderr:
            print(f"nightdesk: {' '.join(message.splitlines())}", file=sys.stderr, flush=True)


def fail(message: str) -> NoReturn:
    warn(message)
    sys.exit(1)
