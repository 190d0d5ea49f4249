"""Instants and durations in whole microseconds, and the time in which an interface works."""

import re
import time
from collections.abc import Container, Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, date, datetime, timedelta, tzinfo
from functools import lru_cache
from itertools import count

from recon.errors import UsageError

SECOND = 1_000_000
MINUTE = 60 * SECOND
HOUR = 60 * MINUTE
DAY = 24 * HOUR
SHORTEST_DAY = 23 * HOUR

EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
FOREVER = 2**62  # later than every instant
ONE_DAY = timedelta(days=1)
_MICROSECOND = timedelta(microseconds=1)
MINUTE_FORMAT = "%Y-%m-%d %H:%M"  # of a time in an English sentence
_UNITS = {"d": DAY, "h": HOUR, "m": MINUTE, "s": SECOND}
_LONGEST = 36_500 * DAY

_WEEKDAYS = ("mon", "tue", "wed", "thu", "fri", "sat", "sun")
_NAME = f"(?:{'|'.join(_WEEKDAYS)})"
_TIME = r"(?:[01]?[0-9]|2[0-3]):[0-5][0-9]|24:00"
_RULE = re.compile(rf"({_NAME}(?: ?[-,] ?{_NAME})*)? ?(?:({_TIME}) ?- ?({_TIME}))?(?:[,;] ?|$)")
_WHOLE_DAY = 24 * 60

Window = tuple[int, int, int]  # weekday, then start and end in minutes after its midnight


def now() -> int:
    return time.time_ns() // 1000


def whole_seconds(instant: int) -> int:
    return instant - instant % SECOND


def instant_of(moment: datetime) -> int:
    return (moment - EPOCH) // _MICROSECOND


def moment_of(instant: int, zone: tzinfo) -> datetime:
    return (EPOCH + timedelta(microseconds=instant)).astimezone(zone)


def day_of(instant: int, zone: tzinfo) -> date:
    return moment_of(instant, zone).date()


def day_start(day: date, zone: tzinfo) -> int:
    return instant_of(datetime(day.year, day.month, day.day, tzinfo=zone))


def day_end(day: date, zone: tzinfo) -> int:
    return day_start(day + ONE_DAY, zone)


def days_between(first: date, last: date) -> Iterator[date]:
    return (first + timedelta(days=n) for n in range((last - first).days + 1))


def rfc3339(instant: int | None, zone: tzinfo) -> str | None:
    return None if instant is None else moment_of(instant, zone).isoformat()


def minute_text(instant: int, zone: tzinfo) -> str:
    return format(moment_of(instant, zone), MINUTE_FORMAT)


def days_text(first: date | str, last: date | str) -> str:
    return str(first) if first == last else f"{first} to {last}"


def parse_day(given: date | str | None, argument: str) -> date | None:
    if given is None:
        return None
    with suppress(ValueError):
        if 1990 <= (day := date.fromisoformat(str(given))).year < 2200:
            return day
    raise UsageError(f"{argument} must be a day such as 2026-06-01, not {str(given)!r}")


def parse_instant(given: datetime | str | None, zone: tzinfo, argument: str) -> int | None:
    """A time without offset is in the business zone."""
    if given is None:
        return None
    with suppress(ValueError):
        if 1990 <= (moment := datetime.fromisoformat(str(given).upper())).year < 2200:
            return instant_of(moment if moment.tzinfo else moment.replace(tzinfo=zone))
    raise UsageError(f"{argument} must be a time such as 2026-06-01T06:00:00+02:00, not {str(given)!r}")


def parse_duration(text: object) -> int:
    found = re.fullmatch(r"([0-9]{1,12}) ?([dhms])", text.strip()) if isinstance(text, str) else None
    if not found or int(found[1]) * _UNITS[found[2]] > _LONGEST:
        raise ValueError(f'{text!r} is no duration; write one such as "90s", "15m", "2h" or "30d", up to 100 years')
    return int(found[1]) * _UNITS[found[2]]


def duration_text(duration: int) -> str:
    """The two largest units of a duration, such as `2h 5m`."""
    parts: list[str] = []
    for unit, length in _UNITS.items():
        count, duration = divmod(duration, length)
        if count or parts:
            parts.append(f"{count}{unit}" if count else "")
    return " ".join(parts[:2]).strip() or "0s"


def parse_hours(text: str) -> tuple[Window, ...]:
    """Read `Mon-Fri 06:00-20:00, Sat 08:00-12:00`. A window that ends before it starts runs past midnight."""
    rest, windows = " ".join(text.lower().replace("–", "-").split()), list[Window]()
    while rest or not windows:
        rule = _RULE.match(rest)
        if not rule or not (rule[1] or rule[2]) or rule[2] == "24:00":
            raise ValueError(f'{text!r} is not understood; write "Mon-Fri 06:00-20:00, Sat 08:00-12:00"')
        start, end = _minutes(rule[2] or "0:00"), _minutes(rule[3] or "24:00")
        windows += [(day, start, end if end > start else end + _WHOLE_DAY) for day in _weekdays(rule[1] or "mon-sun")]
        rest = rest[rule.end() :]
    return tuple(windows)


def _minutes(text: str) -> int:
    hours, minutes = text.split(":")
    return int(hours) * 60 + int(minutes)


def _weekdays(text: str) -> Iterator[int]:
    for span in text.replace(" ", "").split(","):
        first, last = _WEEKDAYS.index(span[:3]), _WEEKDAYS.index(span[-3:])
        yield from ((first + step) % 7 for step in range((last - first) % 7 + 1))


@lru_cache
def holiday_calendar(code: str) -> Container[date]:
    import holidays

    country, _, region = code.upper().partition("-")
    try:
        return holidays.country_holidays(country, subdiv=region or None)
    except NotImplementedError:
        raise ValueError(f'{code!r} is unknown; write an ISO 3166 country or region, such as "DE" or "DE-BY"') from None


@dataclass(frozen=True)
class WorkTime:
    """Time that counts only while an interface books: its hours, less holidays and maintenance."""

    zone: tzinfo
    hours: str | None = None
    holidays: str | None = None
    maintenance: tuple[tuple[int, int], ...] = ()  # instants from and to

    def before(self, instant: int, duration: int) -> int:
        """The earliest instant from which no more than `duration` has counted by `instant`."""
        if not (self.hours or self.holidays or self.maintenance):
            return instant - duration
        for start, end in self._walk(instant, -1):
            length = max(0, min(end, instant) - start)
            if duration < length:
                return min(end, instant) - duration
            duration -= length
        raise AssertionError("the walk has no end")

    def after(self, instant: int, duration: int) -> int:
        """The latest instant by which no more than `duration` has counted since `instant`."""
        if not (self.hours or self.holidays or self.maintenance):
            return instant + duration
        for start, end in self._walk(instant, 1):
            length = max(0, end - max(start, instant))
            if duration < length:
                return max(start, instant) + duration
            duration -= length
        raise AssertionError("the walk has no end")

    def is_working_day(self, day: date) -> bool:
        """The end of a night's window does not make the next day one."""
        opens_today = any(weekday == day.weekday() for weekday, _, _ in parse_hours(self.hours or "Mon-Sun"))
        is_holiday = bool(self.holidays) and day in holiday_calendar(self.holidays or "")
        return opens_today and not is_holiday and bool(_spans(self, day))

    def whole_days_before(self, instant: int, duration: int) -> int:
        """As `before`, where working days count whole and days off not at all."""
        if not (self.hours or self.holidays or self.maintenance):
            return instant - duration
        day = day_of(instant, self.zone)
        while True:
            start = day_start(day, self.zone)
            length = instant - start if self.is_working_day(day) else 0
            if duration < length:
                return instant - duration
            day, instant, duration = day - ONE_DAY, start, duration - length

    def _walk(self, instant: int, step: int) -> Iterator[tuple[int, int]]:
        first = day_of(instant, self.zone)
        for offset in count(0, step):
            yield from _spans(self, first + timedelta(days=offset))[::step]


@lru_cache(maxsize=4096)
def _spans(work: WorkTime, day: date) -> list[tuple[int, int]]:
    """The disjoint stretches of one calendar day that count, in order."""
    closed = holiday_calendar(work.holidays) if work.holidays else ()
    minutes = sorted(
        (max(start - shift, 0), min(end - shift, _WHOLE_DAY))
        for opening, shift in ((day, 0), (day - ONE_DAY, _WHOLE_DAY))
        for weekday, start, end in parse_hours(work.hours or "Mon-Sun")
        if weekday == opening.weekday() and end > shift and opening not in closed
    )
    midnight = datetime(day.year, day.month, day.day, tzinfo=work.zone)
    spans: list[tuple[int, int]] = []
    for window in minutes:
        start, end = (instant_of(midnight + timedelta(minutes=minute)) for minute in window)
        start = max(start, spans[-1][1]) if spans else start
        if end > start:
            spans.append((start, end))
    for since, until in work.maintenance:
        pieces = [piece for start, end in spans for piece in ((start, min(end, since)), (max(start, until), end))]
        spans = [(start, end) for start, end in pieces if end > start]
    return spans
