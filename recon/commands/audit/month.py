"""The month that is audited."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import date, timedelta

from recon.config.settings import Config
from recon.errors import UsageError
from recon.model.clock import ONE_DAY, day_end, day_of, day_start, now
from recon.report.listed_rows import Times


@dataclass(frozen=True)
class Month:
    first_day: date
    last_day: date
    start: int  # its first instant
    end: int  # its last instant
    time: Callable[[int | None], str | None]  # writes an instant


def month_named(text: str, config: Config) -> Month:
    try:
        first = date.fromisoformat(f"{text}-01")
    except ValueError:
        raise UsageError(f"--month must be written like 2026-06, not {text!r}") from None
    zone = config.zone
    if not date(1990, 1, 1) <= first <= day_of(now(), zone):
        raise UsageError(f"--month {text} is before 1990 or has not begun")
    last = (first + timedelta(days=31)).replace(day=1) - ONE_DAY
    return Month(first, last, day_start(first, zone), day_end(last, zone) - 1, Times(zone).to_the_second)
