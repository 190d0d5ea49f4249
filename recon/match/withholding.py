"""Whose other half may lie in a gap? Besides the gap's own days, that reaches as far as `grace` does."""

from collections.abc import Iterable
from datetime import date

import pyarrow as pa

from recon.model.clock import FOREVER, WorkTime, day_end, day_of, day_start, days_between
from recon.model.finding import Gap
from recon.model.vocabulary import Side

UNSEEN_TIMES = pa.schema(
    {
        "day": pa.date32(),
        "bookings_from": pa.int64(),  # a message of this day from then on may be booked in a gap
        "attempts_until": pa.int64(),  # a booking of this day until then may have been sent in a gap
    }
)


def unseen_times(gaps: Iterable[Gap], work: WorkTime, grace: int) -> pa.Table:
    bookings_from: dict[date, int] = {}
    attempts_until: dict[date, int] = {}
    for gap in gaps:
        if gap.side is Side.BOOKED:
            since = work.before(day_start(gap.first_day, work.zone), grace)
            for day in days_between(day_of(since, work.zone), gap.last_day):
                bookings_from[day] = min(since, bookings_from.get(day, FOREVER))
        else:
            until = work.after(day_end(gap.last_day, work.zone), grace)
            for day in days_between(gap.first_day, day_of(until, work.zone)):
                attempts_until[day] = max(until, attempts_until.get(day, 0))
    days = sorted(bookings_from.keys() | attempts_until.keys())
    return pa.table([days, list(map(bookings_from.get, days)), list(map(attempts_until.get, days))], UNSEEN_TIMES)
