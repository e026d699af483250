from datetime import datetime, timedelta
from enum import StrEnum, auto


class Period(StrEnum):
    """The last 24 hours, 7 days or 30 days."""

    DAY = auto()
    WEEK = auto()
    MONTH = auto()

    def start(self, now: datetime) -> datetime:
        return now - timedelta(days={Period.DAY: 1, Period.WEEK: 7, Period.MONTH: 30}[self])
