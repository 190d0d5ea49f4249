"""What the verdicts of a slice add to each day, and the days' details once all slices are added up."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, fields, replace
from datetime import date
from itertools import pairwise
from operator import itemgetter
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from recon.match.engine import Session
from recon.match.subjects import GroupNames
from recon.model.clock import SECOND
from recon.model.day import BookedAnyway, DayDetail, Delay, HourCount, PendingKey, Total
from recon.model.keys import shown_key
from recon.support.arrays import run_starts

MOST_BOOKED_ANYWAY, MOST_PENDING = 20, 300  # of each day, the oldest are kept
_KIND_OF_TOTAL = ("day", "type", "sent_currency", "booked_currency", "verdict", "withheld")


@dataclass(frozen=True)
class Newest:
    """What was last logged on a day, whichever day it counts on."""

    attempt: int | None = None
    booking: int | None = None

    def later(self, other: "Newest") -> "Newest":
        attempt = max(filter(None, (self.attempt, other.attempt)), default=None)
        return Newest(attempt, max(filter(None, (self.booking, other.booking)), default=None))


@dataclass(frozen=True, kw_only=True)
class DaySums:
    """The tables of these names in sql/verdict/results.sql."""

    totals: pa.Table
    hours: pa.Table
    delays: pa.Table
    newest: pa.Table
    booked_anyway: pa.Table
    pending_keys: pa.Table

    @staticmethod
    def of(session: Session, groups: GroupNames) -> "DaySums":
        sums = DaySums(**{each.name: session.rows(each.name) for each in fields(DaySums)})
        return replace(sums, pending_keys=groups.spelled_out(sums.pending_keys))

    def plus(self, other: "DaySums") -> "DaySums":
        return DaySums(
            totals=_added([self.totals, other.totals], by=_KIND_OF_TOTAL, latest=("last_booked",)),
            hours=_added([self.hours, other.hours], by=("day", "hour")),
            delays=_added([self.delays, other.delays], by=("day", "delay")),
            newest=_added([self.newest, other.newest], by=("day",), latest=("attempt", "booking")),
            booked_anyway=pa.concat_tables([self.booked_anyway, other.booked_anyway]),
            pending_keys=pa.concat_tables([self.pending_keys, other.pending_keys]),
        )

    def newest_by_day(self) -> dict[date, Newest]:
        return {day: Newest(**row) for day, (row,) in _by_day(self.newest).items()}

    def details(self, skew: int) -> dict[date, DayDetail]:
        """`skew` is by how much a booking may precede its message."""
        hours, delays = _by_day(self.hours, itemgetter("hour")), dict(_delays(self.delays, skew))
        anyway, pending = _by_day(self.booked_anyway, _by_age), _by_day(self.pending_keys, _by_age)
        return {
            day: DayDetail(
                totals=tuple(map(_total, totals)),
                hours=tuple(HourCount(**row) for row in hours[day]),
                delays=(delays[day],) if day in delays else (),
                booked_anyway=tuple(_booked_anyway(anyway[day])),
                pending=tuple(map(_pending, pending[day][:MOST_PENDING])),
            )
            for day, totals in _by_day(self.totals).items()
        }


def _added(parts: list[pa.Table], by: tuple[str, ...], latest: tuple[str, ...] = ()) -> pa.Table:
    """Of the columns `latest` the greatest counts, and the others add up."""
    rows = pa.concat_tables(parts)
    figures = [name for name in rows.column_names if name not in by]
    grouped = rows.group_by(list(by), use_threads=False)
    added = grouped.aggregate([(name, "max" if name in latest else "sum") for name in figures])
    return added.rename_columns([*by, *figures]).select(rows.column_names).cast(rows.schema)


def _delays(counts: pa.Table, skew: int) -> Iterator[tuple[date, Delay]]:
    ordered = counts.take(pc.sort_indices(counts, [("day", "ascending"), ("delay", "ascending")]))
    days, delays, keys = (ordered[name].to_numpy() for name in ("day", "delay", "keys"))
    for start, stop in pairwise([*run_starts(days), len(days)]):
        yield days[start].item(), _delay(delays[start:stop], keys[start:stop], skew)


def _delay(ascending: np.ndarray, keys: np.ndarray, skew: int) -> Delay:
    """`keys` says how many have each of these delays."""
    up_to = np.cumsum(keys)

    def percentile(percent: int, of: int) -> int:
        return int(ascending[np.searchsorted(up_to * 100, of * percent)])

    every, early = int(up_to[-1]), int(keys[ascending * SECOND < -skew].sum())
    early_median = percentile(50, early) if early else None
    return Delay(median=percentile(50, every), p95=percentile(95, every), early=early, early_median=early_median)


def _total(row: dict[str, Any]) -> Total:
    return replace(Total(**row), tolerated_value=row["tolerated_value"] or None)


def _pending(row: dict[str, Any]) -> PendingKey:
    return replace(PendingKey(**row), key=shown_key(row["key"]))


def _booked_anyway(oldest: list[dict[str, Any]]) -> Iterator[BookedAnyway]:
    total = sum(row["stands_for"] for row in oldest)
    for position, row in enumerate(oldest[:MOST_BOOKED_ANYWAY], 1):
        key = shown_key(row["key"])
        yield BookedAnyway(key=key, status=row["status"], last_at=row["last_at"], position=position, total=total)


def _by_age(row: dict[str, Any]) -> tuple[bool, int, str]:
    return row["first_at"] is None, row["first_at"] or 0, row["key"]


def _by_day(rows: pa.Table, order: Callable[[Any], Any] = str) -> dict[date, list[dict[str, Any]]]:
    """In an order that no engine changes."""
    by_day: dict[date, list[dict[str, Any]]] = defaultdict(list)
    days = rows["day"].to_numpy().tolist()  # pyarrow takes twenty times as long over a date
    dated = zip(days, rows.drop_columns("day").to_pylist(), strict=True)
    for day, row in sorted(dated, key=lambda each: (each[0], order(each[1]))):
        by_day[day].append(row)
    return by_day
