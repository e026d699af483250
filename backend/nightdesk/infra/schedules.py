"""When something is due: cron or words, in a time zone."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from functools import cache
from heapq import merge
from itertools import islice
from zoneinfo import ZoneInfo, available_timezones

from cronsim import CronSim, CronSimError

MAX_CHARACTERS = 200
_LONGEST_INTERVAL = timedelta(days=366)

_STARTS_AS_CRON = re.compile(r"[\d*][\d*/,-]*+ ++[\d*]")
_MACROS = {
    "@hourly": "0 * * * *",
    "@daily": "0 0 * * *",
    "@midnight": "0 0 * * *",
    "@weekly": "0 0 * * 0",
    "@monthly": "0 0 1 * *",
    "@yearly": "0 0 1 1 *",
    "@annually": "0 0 1 1 *",
}
_ADVERBS = {"hourly": "every hour", "daily": "every day", "nightly": "every day", "weekly": "every week"}
_INTERVAL = re.compile(
    r"every (?:(\d+) ?)?(?:(s)(?:ec|econd)?|(m)(?:in|inute)?|(h)(?:r|our)?|(d)(?:ay)?|(w)(?:eek)?)s?"
)
_SECONDS = {"s": 1, "m": 60, "h": 3600, "d": 86_400, "w": 604_800}
_TIME = re.compile(r"(\d\d?)(?::(\d\d))? ?([ap]m)?")
_DAY_OF_MONTH = re.compile(r"(?:month(?:ly)? )?(?:day )?(?:(\d\d?)(?:st|nd|rd|th)?|last day)(?: of month)?")
_WEEK = ("sunday", "monday", "tuesday", "wednesday", "thursday", "friday", "saturday")
_DAY_GROUPS = {"day": "*", "daily": "*", "night": "*", "nightly": "*", "weekday": "1-5", "weekend": "0,6"}
_LIST = re.compile(r" ?, ?(?:and )?| and ")
_EXAMPLES = "write cron such as `30 7 * * 1-5`, or words such as `every 15 minutes` or `weekdays at 07:30`"


class ScheduleError(ValueError):
    """Its message reads after the name of the field: `schedule has …`, `timezone must be …`."""

    def __init__(self, message: str, field: str = "schedule") -> None:
        super().__init__(message)
        self.field = field


@dataclass(frozen=True)
class Schedule:
    """Either times on the clock, or an interval that counts from the time before."""

    zone: ZoneInfo
    crons: tuple[str, ...] = ()
    interval: timedelta | None = None

    def after(self, time: datetime) -> datetime:
        """The first due time that is later than `time`, in UTC."""
        return next(self.times(time))

    def preview(self, time: datetime, count: int = 5) -> list[datetime]:
        return list(islice(self.times(time), count))

    def times(self, time: datetime) -> Iterator[datetime]:
        """As in cron, a fixed time that the clocks skip is due at the jump, and a repeated one only once."""
        time = time.astimezone(UTC)
        while self.interval:
            # Whole days keep their time on the clock.
            start = time if self.interval.seconds else time.astimezone(self.zone)
            time = (start + self.interval).astimezone(UTC)
            yield time
        local = time.astimezone(self.zone)
        for due in merge(*((due.astimezone(UTC) for due in CronSim(cron, local)) for cron in self.crons)):
            # From within a repeated hour, cronsim also gives the times of its first pass.
            if due > time:
                time = due
                yield due


def parse_schedule(text: str, timezone: str | None = None) -> Schedule:
    """Raises ScheduleError. The time zone is UTC by default."""
    zone = parse_timezone(timezone or "UTC")
    if len(text) > MAX_CHARACTERS:
        raise ScheduleError(f"must be at most {MAX_CHARACTERS} characters")
    words = " ".join(text.lower().split())
    words = _MACROS.get(words) or _ADVERBS.get(words, words)
    if interval := _INTERVAL.fullmatch(words):
        return Schedule(zone, interval=_interval(interval))
    crons = (words,) if is_cron(words) else _crons_of(words)
    for cron in crons:
        if fault := cron_fault(cron):
            raise ScheduleError(f"is not valid: {fault}")
    return Schedule(zone, crons)


def parse_timezone(name: str) -> ZoneInfo:
    if known := _timezones().get(name.strip().lower()):
        return ZoneInfo(known)
    raise ScheduleError("must be a time zone such as Europe/Paris", "timezone")


def is_cron(schedule: str) -> bool:
    """As against words, such as `daily` or `2 times a day`."""
    return _STARTS_AS_CRON.match(schedule) is not None


def cron_fault(expression: str) -> str | None:
    if len(expression.split()) != 5:
        return "it needs five fields"
    try:
        first = next(CronSim(expression, datetime.now(UTC)), None)
    except (CronSimError, ValueError) as error:
        return str(error).lower()
    return None if first else "it names no day that exists"


@cache
def _timezones() -> dict[str, str]:
    # `localtime` would mean something else on each machine.
    return {name.lower(): name for name in available_timezones() - {"localtime"}}


def _interval(match: re.Match[str]) -> timedelta:
    count, *units = match.groups()
    seconds = int(count or 1) * _SECONDS[next(filter(None, units))]
    if not 0 < seconds <= _LONGEST_INTERVAL.total_seconds():
        raise ScheduleError(f"must have an interval between a second and {_LONGEST_INTERVAL.days} days")
    return timedelta(seconds=seconds)


def _crons_of(words: str) -> tuple[str, ...]:
    """Reads `DAYS at TIMES`, as a cron line for each time."""
    days, at, times = f" {words}".partition(" at ")
    days = " ".join(word for word in days.split() if word not in ("every", "each", "on", "the"))
    on_days = _days(days.removeprefix("weekly ").removeprefix("week ") or "day")
    if not at:
        raise ScheduleError(f"needs a time of day, as in `weekdays at 07:30`; or {_EXAMPLES}")
    return tuple(f"{_time(time)} {on_days}" for time in _LIST.split(times))


def _days(words: str) -> str:
    if day := _DAY_OF_MONTH.fullmatch(words):
        return f"{day[1] or 'L'} * *"
    return "* * " + ",".join(map(_weekdays, _LIST.split(words)))


def _weekdays(words: str) -> str:
    if group := _DAY_GROUPS.get(words.removesuffix("s")):
        return group
    first, *rest = map(_weekday, re.split(r" ?- ?| to | through ", words, maxsplit=1))
    length = (rest[0] - first) % 7 + 1 if rest else 1
    return ",".join(str((first + offset) % 7) for offset in range(length))


def _weekday(word: str) -> int:
    for number, name in enumerate(_WEEK):
        if len(word) >= 3 and f"{name}s".startswith(word):
            return number
    raise ScheduleError(f"is not understood: {_EXAMPLES}")


def _time(words: str) -> str:
    if match := _TIME.fullmatch({"noon": "12:00", "midnight": "0:00"}.get(words, words)):
        hour, minute, half = int(match[1]), int(match[2] or 0), match[3]
        if minute < 60 and (1 <= hour <= 12 if half else hour < 24):
            return f"{minute} {hour % 12 + 12 * (half == 'pm') if half else hour}"
    raise ScheduleError(f"has `{words}` where a time such as 07:30 or 7pm belongs")
