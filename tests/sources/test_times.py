"""From a time as it was logged to an instant and its day."""

from datetime import UTC, date, datetime, timedelta, timezone
from unittest.mock import patch
from zoneinfo import ZoneInfo

import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st
from reading import BERLIN, CLOCK, events

from recon.model.clock import FOREVER, duration_text, instant_of, parse_duration, rfc3339
from recon.sources.cells.times import TimeRules, parse_times

MOMENTS = st.datetimes(datetime(1991, 1, 1), datetime(2199, 1, 1))
OFFSETS = st.integers(-14 * 60, 14 * 60).map(lambda minutes: timezone(timedelta(minutes=minutes)))
ZONES = st.sampled_from(["Europe/Berlin", "America/Sao_Paulo", "Asia/Kathmandu", "Australia/Lord_Howe"]).map(ZoneInfo)


def read(*texts, time_format=None, zone=BERLIN):
    with patch("recon.sources.cells.times.now", return_value=FOREVER):  # so that no year is too far ahead
        times = parse_times(pa.array(texts), None, TimeRules(zone, zone, time_format, CLOCK))
    return [
        (instant, day) if problem is None else problem
        for instant, day, problem in zip(
            *(c.to_pylist() for c in (times.instant, times.day, times.problem)), strict=True
        )
    ]


@given(MOMENTS, OFFSETS, ZONES)
def test_a_time_with_an_offset_is_read_back_exactly(wall, offset, zone):
    moment = wall.replace(tzinfo=offset)
    whole = moment.replace(microsecond=0)
    day = moment.astimezone(zone).date()
    exact = moment.isoformat(), moment.isoformat().lower(), f"{moment:%Y-%m-%d %H:%M:%S.%f000 %z}"
    coarse = [f"{moment:{form}}" for form in ("%d/%b/%Y:%H:%M:%S %z", "%a, %d %b %Y %T %z", "%a %b %e %T %z %Y")]
    times = read(*exact, *coarse, zone=zone)
    assert times[:3] == [(instant_of(moment), day)] * 3
    assert times[3:] == [(instant_of(whole), day)] * 3


@given(MOMENTS, ZONES)
def test_a_local_time_is_read_back_exactly_and_stays_on_its_day(wall, zone):
    wall = wall.replace(microsecond=0)
    forms = "%Y-%m-%dT%T", "%d.%m.%Y %T", "%-d.%-m.%Y %-H:%M:%S", "%Y/%m/%d %T", "%B %-d, %Y %I:%M:%S %p", "%d %b %Y %T"
    ((instant, day),) = set(read(*(f"{wall:{form}}" for form in forms), zone=zone))
    assert day == wall.date()
    assert instant in {instant_of(wall.replace(tzinfo=zone, fold=fold)) for fold in (0, 1)}


@given(MOMENTS, st.sampled_from(["%d/%m/%Y %H:%M:%S.%f", "%Y%m%d%H%M%S%f", "%Y %j %I.%M.%S,%f %p"]))
def test_a_configured_format_is_read_back_exactly(wall, form):
    instant = instant_of(wall.replace(tzinfo=UTC))
    assert read(f"{wall:{form}}", time_format=form, zone=ZoneInfo("UTC")) == [(instant, wall.date())]


@given(MOMENTS)
def test_an_epoch_number_is_read_back_exactly(wall):
    instant = instant_of(wall.replace(tzinfo=UTC))
    seconds = f"{instant // 10**6}.{instant % 10**6:06}"
    assert read(str(instant), time_format="epoch_us", zone=ZoneInfo("UTC")) == [(instant, wall.date())]
    assert read(seconds, time_format="epoch_s", zone=ZoneInfo("UTC")) == [(instant, wall.date())]


@pytest.mark.slow
@given(
    st.lists(
        st.text() | st.text("0123456789-:.+TZ /") | st.from_regex(r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d[+-]\d\d:\d\d"),
        min_size=1,
    ),
    st.sampled_from([None, "epoch_ms", "%d/%m/%y", "%b %d"]),
)
def test_any_text_is_read_or_reported_whatever_its_neighbours(texts, form):
    assert read(*texts, time_format=form) == [read(text, time_format=form)[0] for text in texts]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("2026-06-01", "2026-06-01T00:00:00+02:00"),
        ("2026-06-01 09:15", "2026-06-01T09:15:00+02:00"),
        ("2026-06-01 09:15:00+02", "2026-06-01T09:15:00+02:00"),
        ("2016-12-31T23:59:60Z", "2017-01-01T00:59:59.999999+01:00"),
        ("2026-10-25 02:30", "2026-10-25T02:30:00+02:00"),
        ("2026-03-29 02:30", "2026-03-29T03:30:00+02:00"),
        ("2040-07-01 12:00:00", "2040-07-01T12:00:00+02:00"),
        ("Jul  3 09:15:00", "2026-07-03T09:15:00+02:00"),
        ("Jul  5 09:15:00", "2025-07-05T09:15:00+02:00"),
    ],
)
def test_a_time_in_a_known_form_is_read_as_this_instant(text, expected):
    assert rfc3339(read(text)[0][0], BERLIN) == expected


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("03/04/2026", "two days"),
        *((text, "`time_format`") for text in ("01.02.26", "infinity", "epoch", "1780000000", "1989-12-31 10:00")),
        *((text, "not exist") for text in ("2026-02-30", "2026-06-01T10:00:00+99:00", "2026-06-01T10:00:60Z")),
        (" ", "empty"),
    ],
)
def test_doubtful_times_are_reported(text, reason):
    assert reason in read(text)[0]


@given(st.integers(1, 23), st.sampled_from("smhd"))
def test_a_duration_is_read_back(count, unit):
    assert duration_text(parse_duration(f"{count}{unit}")) == f"{count}{unit}"


@pytest.mark.parametrize(
    ("text", "zone", "expected"),
    [
        ("Jun 1, 2026 10:23:05 PM PDT", "Europe/Berlin", "2026-06-02T05:23:05"),
        ("Mon Jun  1 09:00:00 CEST 2026", "UTC", "2026-06-01T07:00:00"),
        ("25.10.2026 02:30 MESZ", "Europe/Berlin", "2026-10-25T00:30:00"),
        ("25.10.2026 02:30 CET", "Europe/Berlin", "2026-10-25T01:30:00"),
        ("2026-06-01 09:00 CST", "America/Chicago", "2026-06-01T15:00:00"),
        ("2026-06-01 09:00 CST", "Asia/Shanghai", "2026-06-01T01:00:00"),
        ("2026-06-01 09:00 IST", "Europe/Dublin", "2026-06-01T08:00:00"),
        ("2012-06-01 09:00 MSK", "Europe/Moscow", "2012-06-01T05:00:00"),
        ("2026-06-01 09:00:00 -0600 CST", "Asia/Shanghai", "2026-06-01T15:00:00"),
        ("2026-06-01T09:15+02:00[Europe/Berlin]", "UTC", "2026-06-01T07:15:00"),
    ],
)
def test_a_zone_name_gives_the_offset(text, zone, expected):
    assert read(text, zone=ZoneInfo(zone))[0][0] == instant_of(datetime.fromisoformat(expected + "Z"))


@pytest.mark.parametrize("name", ["CST", "IST", "BST", "XYZ"])
def test_a_zone_name_without_one_meaning_asks_for_the_zone(name):
    assert "`timezone`" in read(f"2026-06-01 09:00 {name}")[0]
    assert "`timezone`" in read(f"01/06/2026 09:00 {name}", time_format="%d/%m/%Y %H:%M %Z")[0]


def test_a_configured_format_takes_zone_names():
    texts = "01/06/2026 05:00 EDT", "01/06/2026 09:00 UTC"
    assert read(*texts, time_format="%d/%m/%Y %H:%M %Z") == read("2026-06-01T09:00Z") * 2


@pytest.mark.parametrize("serial", ["46174", "46174,75"])
def test_the_advice_for_a_spreadsheets_day_number_works(job, serial):
    expression = read(serial)[0].split('"')[-2]
    file = job.write("sent.csv", f"key;Date;value\nA;{serial};1\n")
    assert events(file, {"time": "day", "derive": {"day": expression}}, "day")[0] == [date(2026, 6, 1)]
