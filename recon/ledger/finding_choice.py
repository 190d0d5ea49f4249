"""Chooses the findings that a page has room for."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from datetime import date
from functools import lru_cache
from itertools import takewhile
from math import ceil
from typing import Any, NamedTuple

import sqlalchemy as sa

from recon.ledger.columns import columns_of
from recon.ledger.finding_search import COMMENTS, conditions
from recon.ledger.records import as_stored
from recon.ledger.rows import IDS, OWNER, Query, chunks
from recon.ledger.tables import findings
from recon.model.finding import FindingRow
from recon.model.selection import Filter
from recon.model.vocabulary import Kind

_TURNS = 5  # in each, every day places its largest
RECENT_DAYS = 4  # the newest that have findings: they matter most in the morning
_RECENT_PER_TURN = 10  # after the first turn
_QUIET_DAY = 100  # findings
# Their two values agree or say nothing, so the sent value is their size.
_SIZED_AS_SENT = (Kind.FIELD_MISMATCH, Kind.OUTDATED, Kind.KEY_CONFLICT, Kind.STUCK)
_ROW = [COMMENTS if name == "comments" else findings.c[name] for name in FindingRow._fields]
_ROWS_BY_IDS = sa.select(*_ROW).where(findings.c.id.in_(IDS))
_DAYS = sa.bindparam("days", expanding=True, type_=sa.Text)


class _Rank(NamedTuple):
    """The lowest leads."""

    turn: int  # all that come after the turns share one
    negative_size: float
    place: int
    age: int  # of its day
    id: str


def size_of(finding: FindingRow) -> float:
    """Only for ordering. `leading` has the same in SQL."""
    booked = 0 if finding.kind in _SIZED_AS_SENT else finding.booked_value
    return abs(float(finding.sent_value or 0) - float(booked or 0))


def leading(
    connection: sa.Connection, interface_id: str, wanted: Filter, per_day: Mapping[date | None, int]
) -> list[FindingRow]:
    """Of one kind: each day's largest few, then the largest of the rest. `per_day` counts all that are wanted."""
    return _rows(connection, _leading_ids(connection, interface_id, wanted, per_day))


def _rows(connection: sa.Connection, ids: Sequence[str]) -> list[FindingRow]:
    columns = columns_of(connection, _ROWS_BY_IDS, ids=ids)
    found = {row.id: row for row in map(FindingRow._make, zip(*columns.values(), strict=True))}
    return [found[each] for each in ids]


def _leading_ids(
    connection: sa.Connection, interface_id: str, wanted: Filter, per_day: Mapping[date | None, int]
) -> list[str]:
    """A busy day has a query of its own: the database finds the first few of many faster than it ranks them all."""
    largest, of_days = _largest_first(replace(wanted, limit=None))
    ages = {as_stored(day): age for age, day in enumerate(sorted(per_day, key=lambda day: day or date.min)[::-1])}
    quiet = {day for day, count in per_day.items() if day and count <= _QUIET_DAY}

    best: list[_Rank] = []
    for days in chunks(map(str, quiet)):
        best += _ranks(connection.execute(of_days, {"owner": interface_id, "days": days}).all(), ages)
    best = sorted(best)[: wanted.limit]
    for day in sorted(per_day.keys() - quiet, key=lambda day: ages[as_stored(day)]):
        of_day = largest.where(findings.c.day == as_stored(day)).limit(wanted.limit)
        with connection.execute(of_day, {"owner": interface_id}) as rows:
            ranks = _ranks(rows, ages)
            if best and len(best) == wanted.limit:
                ranks = _ahead_of(best[-1], ranks)
            best = sorted([*best, *ranks])[: wanted.limit]
    return [rank.id for rank in best]


@lru_cache
def _largest_first(wanted: Filter) -> tuple[Query, Query]:
    """Of all days, and of some."""
    table = findings.c
    sent, booked = (sa.func.coalesce(sa.cast(each, sa.Float), 0) for each in (table.sent_value, table.booked_value))
    size = sa.func.abs(sent if wanted.kind in _SIZED_AS_SENT else sent - booked).label("size")
    largest = sa.select(table.id, table.day, size).where(table.interface_id == OWNER, *conditions(wanted))
    largest = largest.order_by(size.desc(), table.first_at, table.line, table.id)
    return largest, largest.where(table.day.in_(_DAYS))


def _ahead_of(last: _Rank, ranks: Iterable[_Rank]) -> Iterator[_Rank]:
    return takewhile(lambda rank: rank < last, ranks)


def _ranks(largest_first: Iterable[Any], ages: Mapping[str | None, int]) -> Iterator[_Rank]:
    places = dict.fromkeys(ages, 0)
    for finding_id, day, size in largest_first:
        place = places[day]
        places[day] += 1
        age = ages[day]
        turn = ceil(place / _RECENT_PER_TURN) if age < RECENT_DAYS else place
        yield _Rank(min(turn, _TURNS), -float(size), place, age, finding_id)


def last_closed(
    connection: sa.Connection, interface_ids: Collection[str], wanted: Filter
) -> tuple[int, list[FindingRow]]:
    """How many there are, and the last closed. Days take turns, so that one bulk close crowds out no other day."""
    table = findings.c
    chosen = table.interface_id.in_(interface_ids), *conditions(wanted)
    count = connection.scalar(sa.select(sa.func.count()).select_from(findings).where(*chosen))
    if not count:
        return 0, []
    place = sa.func.row_number().over(
        partition_by=(table.interface_id, table.day), order_by=(table.closed_at.desc(), table.id)
    )
    first = sa.select(table.id).where(*chosen).order_by(place, table.closed_at.desc(), table.id).limit(wanted.limit)
    return count, _rows(connection, connection.scalars(first).all())
