"""Checks that a worker's schedule can ever fire."""

import re
from datetime import UTC, datetime
from functools import cache
from zoneinfo import available_timezones

from cronsim import CronSim, CronSimError

from nightdesk.definitions.draft import Draft

_STARTS_AS_CRON = re.compile(r"[\d*][\d*/,-]*+ ++[\d*]")
_timezones = cache(available_timezones)


def is_cron(schedule: str) -> bool:
    """As against words, such as `daily` or `2 times a day`."""
    return _STARTS_AS_CRON.match(schedule) is not None


def check_cron(draft: Draft, expression: str, line: int) -> None:
    try:
        if len(expression.split()) != 5:
            raise CronSimError("it needs five fields")
        CronSim(expression, datetime.now(UTC))
    except (CronSimError, ValueError) as error:
        draft.problem("bad-schedule", f"`{expression}` is not a cron schedule: {str(error).lower()}", line)


def check_timezone(draft: Draft, name: str | None, line: int) -> None:
    if name and name not in _timezones():
        draft.problem("bad-schedule", f"`{name}` is not a time zone such as Europe/Paris", line)
