from contextlib import suppress
from datetime import UTC, datetime, timedelta
from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from nightdesk.infra.schedules import ScheduleError, parse_schedule

FRIDAY = "2027-01-01 08:00"


def preview(text, after=FRIDAY, zone=None, count=3):
    times = parse_schedule(text, zone).preview(datetime.fromisoformat(f"{after}Z"), count)
    return [f"{time:%m-%d %H:%M}" for time in times]


@pytest.mark.parametrize(
    ("words", "cron"),
    [
        ("weekdays at 07:30", "30 7 * * 1-5"),
        ("  Every Weekday  at 7:30 AM ", "30 7 * * 1-5"),
        ("monday to friday at 7:30", "30 7 * * 1-5"),
        ("fri-mon at noon", "0 12 * * 0,1,5,6"),
        ("Mondays, Tues and thursday at 12am", "0 0 * * 1,2,4"),
        ("weekly on sunday at 6pm", "0 18 * * 0"),
        ("weekends at 9 and 17:00", "0 9,17 * * 0,6"),
        ("nightly at 02:00", "0 2 * * *"),
        ("at midnight", "@daily"),
        ("monthly on the 15th at 09:00", "0 9 15 * *"),
        ("on the last day of the month at 23:00", "0 23 L * *"),
    ],
)
def test_words_mean_what_their_cron_does(words, cron):
    assert preview(words, count=12) == preview(cron, count=12)


def test_times_are_on_the_clock_of_the_zone():
    assert preview("weekdays at 07:30", zone="asia/tokyo") == ["01-03 22:30", "01-04 22:30", "01-05 22:30"]


@pytest.mark.parametrize("words", ["every 90 minutes", "every 90m", "every 5400 secs"])
def test_an_interval_counts_from_the_time_before(words):
    assert preview(words, "2027-01-01 08:07") == ["01-01 09:37", "01-01 11:07", "01-01 12:37"]


def test_a_time_that_the_clocks_skip_is_due_at_the_jump():
    times = preview("daily at 02:30", "2027-03-27 00:00", "Europe/Paris")
    assert times == ["03-27 01:30", "03-28 01:00", "03-29 00:30"]


def test_a_time_that_the_clocks_repeat_is_due_once():
    assert preview("30 2 * * *", "2027-10-30 12:00", "Europe/Paris", 2) == ["10-31 00:30", "11-01 01:30"]
    assert preview("30 2 * * *", "2027-10-31 01:10", "Europe/Paris", 1) == ["11-01 01:30"]


def test_an_hourly_cron_goes_on_through_the_repeated_hour():
    times = preview("0 * * * *", "2027-10-30 23:30", "Europe/Paris")
    assert times == ["10-31 00:00", "10-31 01:00", "10-31 02:00"]


def test_an_interval_of_days_keeps_its_time_on_the_clock():
    assert preview("daily", "2027-10-30 05:00", "Europe/Paris", 2) == ["10-31 06:00", "11-01 06:00"]


@pytest.mark.parametrize(
    ("text", "zone", "cause"),
    [
        ("61 * * * *", None, "bad minute"),
        ("0 2 * *", None, "five fields"),
        ("0 0 30 2 *", None, "day-of-month"),
        ("weekdays", None, "needs a time"),
        ("daily at 25:00", None, "25:00"),
        ("every 0 minutes", None, "between a second"),
        ("now and then", None, "not understood"),
        ("daily", "Mars/Base", "time zone"),
    ],
)
def test_a_bad_schedule_is_refused_with_its_cause(text, zone, cause):
    with pytest.raises(ScheduleError, match=cause):
        parse_schedule(text, zone)


@settings(derandomize=True, deadline=None, max_examples=150)
@given(
    st.sampled_from(
        ["*/20 * * * *", "daily at 0:15, 1:30 and 2:15", "0 */2 * * *", "every 7 hours", "daily"]
    ),
    st.sampled_from(
        [
            ("America/New_York", datetime(2027, 3, 14, 7, tzinfo=UTC)),
            ("America/New_York", datetime(2027, 11, 7, 6, tzinfo=UTC)),
            ("America/Santiago", datetime(2027, 9, 5, 4, tzinfo=UTC)),
            ("America/Santiago", datetime(2027, 4, 4, 3, tzinfo=UTC)),
        ]
    ),
    st.integers(-1800, 300),
)
def test_around_a_clock_change_asking_again_gives_the_same_rising_times(text, change, minutes):
    schedule, start = parse_schedule(text, change[0]), change[1] + timedelta(minutes=minutes)
    for earlier, later in pairwise([start, *schedule.preview(start, 8)]):
        assert earlier < later == schedule.after(earlier)


@settings(derandomize=True, deadline=None, max_examples=300)
@given(
    st.lists(
        st.sampled_from(
            [
                *[
                    "0",
                    "1",
                    "31",
                    "*",
                    "*/5",
                    "1-5",
                    "L",
                    "5#5",
                    ",",
                    "-",
                    "²",
                    "٣",
                    "every",
                    "at",
                    "mon",
                    "pm",
                    "day",
                ],
                "",
            ]
        ),
        max_size=6,
    )
)
def test_any_text_is_a_schedule_with_a_next_time_or_a_clear_error(parts):
    now = datetime.now(UTC)
    with suppress(ScheduleError):
        assert parse_schedule(" ".join(parts)).after(now) > now
