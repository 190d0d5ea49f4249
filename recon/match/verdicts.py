"""The results of sql/, as records."""

from collections import defaultdict
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from datetime import date
from operator import itemgetter
from typing import Any, TypeVar

import pyarrow as pa

from recon.model.day import BookedAnyway, DayDetail, Delay, HourCount, Total
from recon.model.keys import shown_key

T = TypeVar("T")

_NO_ROWS = pa.table({})


@dataclass(frozen=True)
class Newest:
    """What was last logged on a day, whichever day it counts on."""

    attempt: int | None = None
    booking: int | None = None


@dataclass(frozen=True)
class Verdicts:
    """The results of sql/ for some days."""

    details: dict[date, DayDetail]
    newest: dict[date, Newest]
    findings: pa.Table  # sql/results/findings.sql
    queue: pa.Table  # sql/results/queue.sql
    no_longer_found: pa.Table  # sql/results/no_longer_found.sql


def verdicts_from(results: Mapping[str, pa.Table]) -> Verdicts:
    """`results` are by the names of their files. One that was not asked for has no rows."""
    hours = _by_day(HourCount, results["hours"], itemgetter("hour"))
    delays = _by_day(Delay, results.get("delays", _NO_ROWS))
    anyway = _by_day(BookedAnyway, results.get("booked_anyway", _NO_ROWS), itemgetter("position"))
    details = {
        day: DayDetail(
            totals=tuple(totals),
            hours=tuple(hours[day]),
            delays=tuple(delays[day]),
            booked_anyway=tuple(replace(each, key=shown_key(each.key)) for each in anyway[day]),
        )
        for day, totals in _by_day(Total, results["totals"]).items()
    }
    return Verdicts(
        details=details,
        newest={day: rows[0] for day, rows in _by_day(Newest, results["newest"]).items()},
        findings=results["findings"],
        queue=results["queue"],
        no_longer_found=results.get("no_longer_found", _NO_ROWS),
    )


def _by_day(kind: type[T], rows: pa.Table, order: Callable[[Any], Any] = str) -> dict[date, list[T]]:
    """In an order that no engine changes."""
    by_day: dict[date, list[T]] = defaultdict(list)
    if len(rows):
        days = rows["day"].to_numpy().tolist()  # pyarrow takes twenty times as long over a date
        dated = zip(days, rows.drop_columns("day").to_pylist(), strict=True)
        for day, row in sorted(dated, key=lambda each: (each[0], order(each[1]))):
            by_day[day].append(kind(**row))
    return by_day
