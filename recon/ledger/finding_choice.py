"""Chooses the findings that a page has room for."""

from collections.abc import Collection
from typing import Any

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
    table = findings.c
    sent, booked = (sa.func.coalesce(sa.cast(each, sa.Float), 0) for each in (table.sent_value, table.booked_value))
    size = sa.func.abs(sent if wanted.kind in _SIZED_AS_SENT else sent - booked)
    place = sa.func.row_number().over(
        partition_by=table.day, order_by=(size.desc(), table.first_at, table.line, table.id)
    )
    placed = (
        sa.select(table.id, table.day, size.label("size"), place.label("place"))
        .where(table.interface_id == interface_id, *conditions(wanted))
        .subquery()
    )
    turn = sa.case((placed.c.place <= _LEADERS_OF_A_DAY, placed.c.place), else_=_LEADERS_OF_A_DAY + 1).label("turn")
    first = sa.select(placed, turn).order_by(*_order(turn, placed)).limit(wanted.limit).subquery()
    query = sa.select(findings).join(first, first.c.id == table.id).order_by(*_order(first.c.turn, first))
    return all_records(connection, Finding, query)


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


def _order(turn: sa.ColumnElement[int], rows: sa.Subquery) -> tuple[sa.ColumnElement[Any], ...]:
    return turn, rows.c.size.desc(), rows.c.place, rows.c.day.desc().nulls_last()
