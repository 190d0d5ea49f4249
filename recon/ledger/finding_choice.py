"""Chooses the findings that a page has room for."""

from collections.abc import Collection
from itertools import takewhile

import sqlalchemy as sa

from recon.ledger.finding_search import conditions
from recon.ledger.records import all_records
from recon.ledger.tables import findings
from recon.model.finding import Finding
from recon.model.selection import Filter
from recon.model.vocabulary import Kind

_LEADERS_OF_A_DAY = 5
# Their two values agree or say nothing, so the sent value is their size.
_SIZED_AS_SENT = (Kind.FIELD_MISMATCH, Kind.OUTDATED, Kind.KEY_CONFLICT, Kind.STUCK)


def size_of(finding: Finding) -> float:
    """Only for ordering. `leading` has the same in SQL."""
    booked = 0 if finding.kind in _SIZED_AS_SENT else finding.booked_value
    return abs(float(finding.sent_value or 0) - float(booked or 0))


def leading(connection: sa.Connection, interface_id: str, wanted: Filter) -> list[Finding]:
    """Of one kind: each day's largest few, then the largest of the rest."""
    ids = _leading_ids(connection, interface_id, wanted)
    found = {
        each.id: each for each in all_records(connection, Finding, sa.select(findings).where(findings.c.id.in_(ids)))
    }
    return [found[each] for each in ids]


def _leading_ids(connection: sa.Connection, interface_id: str, wanted: Filter) -> list[str]:
    """Day by day, since the database finds the first few of many much faster than it ranks them all."""
    table = findings.c
    chosen = table.interface_id == interface_id, *conditions(wanted)
    sent, booked = (sa.func.coalesce(sa.cast(each, sa.Float), 0) for each in (table.sent_value, table.booked_value))
    size = sa.func.abs(sent if wanted.kind in _SIZED_AS_SENT else sent - booked).label("size")
    largest = sa.select(table.id, size).where(*chosen).order_by(size.desc(), table.first_at, table.line, table.id)
    largest = largest.limit(wanted.limit)
    of_a_day, undated = largest.where(table.day == sa.bindparam("on")), largest.where(table.day.is_(None))
    days = connection.scalars(sa.select(table.day).where(*chosen).distinct()).all()
    best: list[tuple[int, float, int, int, str]] = []
    for age, day in enumerate(sorted(days, key=lambda day: day or "", reverse=True)):
        is_full = bool(best) and len(best) == wanted.limit
        with connection.execute(of_a_day if day else undated, {"on": day}) as rows:
            ranks = (
                (min(place, _LEADERS_OF_A_DAY), -float(own_size), place, age, finding_id)
                for place, (finding_id, own_size) in enumerate(rows)
            )
            best = sorted([*best, *(takewhile(best[-1].__gt__, ranks) if is_full else ranks)])[: wanted.limit]
    return [rank[-1] for rank in best]


def last_closed(connection: sa.Connection, interface_ids: Collection[str], wanted: Filter) -> tuple[int, list[Finding]]:
    """How many there are, and the last closed. Days take turns, so that one bulk close crowds out no other day."""
    table = findings.c
    chosen = table.interface_id.in_(interface_ids), *conditions(wanted)
    count = connection.scalar(sa.select(sa.func.count()).select_from(findings).where(*chosen))
    if not count:
        return 0, []
    place = sa.func.row_number().over(
        partition_by=(table.interface_id, table.day), order_by=(table.closed_at.desc(), table.id)
    )
    placed = sa.select(table.id, place.label("place")).where(*chosen)
    first = placed.order_by("place", table.closed_at.desc(), table.id).limit(wanted.limit).subquery()
    query = sa.select(findings).join(first, first.c.id == table.id)
    return count, all_records(connection, Finding, query.order_by(first.c.place, table.closed_at.desc(), table.id))
