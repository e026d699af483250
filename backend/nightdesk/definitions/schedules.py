"""Checks that a worker's schedule can ever fire."""

from nightdesk.definitions.draft import Draft
from nightdesk.infra.schedules import ScheduleError, cron_fault, parse_timezone


def check_cron(draft: Draft, expression: str, line: int) -> None:
    if fault := cron_fault(expression):
        draft.problem("bad-schedule", f"`{expression}` is not a cron schedule: {fault}", line)


def check_timezone(draft: Draft, name: str | None, line: int) -> None:
    try:
        # The tools that read these files mind the letter case.
        known = not name or parse_timezone(name).key == name
    except ScheduleError:
        known = False
    if not known:
        draft.problem("bad-schedule", f"`{name}` is not a time zone such as Europe/Paris", line)
