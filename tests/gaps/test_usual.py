"""What is usual decides which silences are gaps. A healthy year has none."""

from datetime import date, timedelta
from zoneinfo import ZoneInfo

import numpy as np
import pytest

from recon.gaps.coverage import holes
from recon.gaps.usual import History, silences_that_are_gaps
from recon.model.clock import DAY, HOUR, ONE_DAY, WorkTime, day_start, days_between
from recon.model.run import SourceStatus

ZONE = ZoneInfo("Europe/Berlin")
ALWAYS, OFFICE = WorkTime(ZONE), WorkTime(ZONE, "Mon-Fri 06:00-20:00", "DE-BY")
MONDAY = date(2026, 1, 5)
YEAR = list(days_between(MONDAY, MONDAY + 364 * ONE_DAY))


def gap_days(counts, work=ALWAYS):
    """Days are given and returned by their number since a Monday."""
    records = {MONDAY + timedelta(number): count for number, count in enumerate(counts) if count}
    history = History(records, min(records), work)
    silences = history.silences(work.is_working_day, MONDAY + timedelta(len(counts) - 1))
    return [(day - MONDAY).days for silence in silences_that_are_gaps(history, silences, MONDAY) for day in silence]


@pytest.mark.parametrize(
    ("counts", "expected"),
    [
        ([8] * 30 + [0], []),
        ([8] * 30 + [0, 0], [30, 31]),
        ([1] * 30 + [0] * 9, []),
        ([1] * 30 + [0] * 10, list(range(30, 40))),
        ([50, 50, 0, 0, 0], []),
        ([50, 50, 50, 0], [3]),
        ([12] * 21 + [1] + [12] * 6 + [0], [28]),  # one thin Monday
        ([2] * 21 + [900] + [2] * 6 + [0], []),  # one busy Monday
        ([12] * 14 + ([0] + [12] * 6) * 5, [14, 21, 28, 35, 42]),  # gaps never become usual
    ],
)
def test_a_silence_is_a_gap_once_ten_records_would_be_usual(counts, expected):
    assert gap_days(counts) == expected


def healthy_years(dice):
    yield [dice.poisson(200) * OFFICE.is_working_day(day) for day in YEAR], OFFICE
    yield [dice.poisson(400) * (day.day == 5) for day in YEAR], ALWAYS
    yield list(dice.poisson(3, len(YEAR))), ALWAYS


@pytest.mark.parametrize("seed", range(3))
def test_a_healthy_year_has_no_gap_on_any_night(seed):
    for counts, work in healthy_years(np.random.default_rng(seed)):
        # A night can only raise a gap if the day before was silent.
        for last in (number for number in range(3, len(counts)) if not counts[number]):
            if counts[last - 1] or last + 1 == len(counts) or counts[last + 1]:
                assert gap_days(counts[: last + 1], work) == []


def written(times, oldest_rows):
    own = {"interface_id": "orders", "side": "sent", "name": "", "state": "succeeded", "location": "sent.csv"}
    return SourceStatus(**own, writings=tuple(times), oldest_rows=oldest_rows)


@pytest.mark.parametrize("seed", range(3))
def test_a_healthy_year_of_rolling_exports_leaves_no_time_uncovered(seed):
    """It holds three days, comes up to three hours late, and a tenth of the runs miss it."""
    dice = np.random.default_rng(seed)
    seen = [day for number, day in enumerate(YEAR) if number % 2 or dice.random() > 0.2]
    times = [day_start(day, ZONE) + int(dice.integers(3 * HOUR)) for day in seen]
    oldest_rows = {at: at - 3 * DAY + int(dice.integers(12 * HOUR)) for at in times}
    assert holes(written(times, oldest_rows), 26 * HOUR, ALWAYS) == []
    assert holes(written(times, {}), 26 * HOUR, ALWAYS)


def test_max_age_skips_whole_days_off():
    status = written([day_start(day, ZONE) + 21 * HOUR for day in YEAR if OFFICE.is_working_day(day)], {})
    assert holes(status, 26 * HOUR, OFFICE) == []
    assert len(holes(status, 26 * HOUR, ALWAYS)) > 50
