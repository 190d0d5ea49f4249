"""Time that counts only while an interface books: its hours, less holidays and maintenance."""

import re
from collections.abc import Container, Iterator
from dataclasses import dataclass
from datetime import date, datetime, timedelta, tzinfo
from functools import lru_cache
from itertools import count

from recon.model.clock import ONE_DAY, day_of, instant_of

_WEEKDAYS = ("mon", "tue", "wed", "thu", "fri", "sat", "sun")
_NAME = f"(?:{'|'.join(_WEEKDAYS)})"
_TIME = r"(?:[01]?[0-9]|2[0-3]):[0-5][0-9]|24:00"
_RULE = re.compile(rf"({_NAME}(?: ?[-,] ?{_NAME})*)? ?(?:({_TIME}) ?- ?({_TIME}))?(?:[,;] ?|$)")
_WHOLE_DAY = 24 * 60

Window = tuple[int, int, int]  # weekday, then start and end in minutes after its midnight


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
