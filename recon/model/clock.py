"""Instants and durations are whole microseconds; this module converts them to and from what people write."""

import re
import time
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, date, datetime, timedelta, tzinfo

from recon.errors import UsageError

SECOND = 1_000_000
MINUTE = 60 * SECOND
HOUR = 60 * MINUTE
DAY = 24 * HOUR

EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
FOREVER = 2**62  # later than every instant
ONE_DAY = timedelta(days=1)
_MICROSECOND = timedelta(microseconds=1)
_UNITS = {"d": DAY, "h": HOUR, "m": MINUTE, "s": SECOND}
_LONGEST = 36_500 * DAY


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
