"""The daily rows."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from datetime import date

import sqlalchemy as sa

from recon.ledger import findings
from recon.ledger.records import all_records, as_stored, from_json
from recon.ledger.rows import FIRST_DAY, LAST_DAY, OWNER, Query, on_days, span_of, upsert
from recon.ledger.tables import days, restatements
from recon.model.day import DayDetail, DayRow, Restatement, status_of

_PLAIN = [column for column in days.c if column.name not in ("detail", "pruned")]
_WITHIN = days.c.interface_id == OWNER, days.c.day.between(FIRST_DAY, LAST_DAY)
_ROWS = sa.select(*_PLAIN).where(*_WITHIN).order_by(days.c.day)
_DETAILS = sa.select(days.c.day, days.c.detail).where(*_WITHIN).order_by(days.c.day)
_PRUNED = sa.select(days.c.day, days.c.pruned).where(*_WITHIN, days.c.pruned.is_not(None)).order_by(days.c.day)


def rows_of(
    connection: sa.Connection, interface_id: str, first: date = date.min, last: date = date.max
) -> list[DayRow]:
    """In order of their days."""
    return all_records(connection, DayRow, _ROWS, **span_of(interface_id, first, last))


def details_of(connection: sa.Connection, interface_id: str, first: date, last: date) -> dict[date, DayDetail]:
    return _details(connection, _DETAILS, interface_id, first, last)


def pruned_details(connection: sa.Connection, interface_id: str) -> dict[date, DayDetail]:
    """The share of each day that comes from keys whose events are pruned."""
    return _details(connection, _PRUNED, interface_id, date.min, date.max)


def _details(connection: sa.Connection, query: Query, owner: str, first: date, last: date) -> dict[date, DayDetail]:
    rows = connection.execute(query, span_of(owner, first, last))
    return {date.fromisoformat(day): from_json(DayDetail, detail) for day, detail in rows}


def save(connection: sa.Connection, rows: Sequence[tuple[DayRow, DayDetail]], restated: Sequence[Restatement]) -> None:
    upsert(connection, days, [as_stored(row) | {"detail": as_stored(detail)} for row, detail in rows])
    if restated:
        connection.execute(restatements.insert(), as_stored(restated))


def save_pruned(connection: sa.Connection, interface_id: str, details: Mapping[date, DayDetail]) -> None:
    rows = [{"interface_id": interface_id, "day": str(day), "pruned": as_stored(own)} for day, own in details.items()]
    upsert(connection, days, rows)


def remove(connection: sa.Connection, interface_id: str, chosen: Collection[date]) -> None:
    connection.execute(days.delete().where(days.c.interface_id == interface_id, on_days(days.c.day, chosen)))


def mark_stale(connection: sa.Connection, interface_id: str, chosen: Collection[date]) -> None:
    """The next run that covers them judges them again."""
    _set(connection, interface_id, chosen, stale=True)


def mark_settled(connection: sa.Connection, interface_id: str, chosen: Collection[date]) -> None:
    _set(connection, interface_id, chosen, stale=False)


def mark_all_stale(connection: sa.Connection, interface_id: str) -> None:
    connection.execute(days.update().where(days.c.interface_id == interface_id).values(stale=True))


def set_final(connection: sa.Connection, interface_id: str, chosen: Collection[date], *, final: bool) -> None:
    _set(connection, interface_id, chosen, final=final)


def _set(connection: sa.Connection, interface_id: str, chosen: Collection[date], **flags: bool) -> None:
    if chosen:
        these = days.c.interface_id == interface_id, on_days(days.c.day, chosen)
        connection.execute(days.update().where(*these).values(flags))


def refresh(
    connection: sa.Connection, interface_id: str, first: date = date.min, last: date = date.max
) -> list[DayRow]:
    """From `first` to `last`, sets what follows from the findings and from other days. Returns all rows."""
    troubled = findings.troubled_days(connection, interface_id)
    rows, changed, newest_booking = [], [], None
    for stored in rows_of(connection, interface_id):
        row, day = stored, stored.day
        newest_booking = stored.newest_booking or newest_booking
        if first <= day <= last:
            status = status_of(stored, day in troubled.open, day in troubled.closed, day in troubled.open_unseen)
            row = replace(stored, status=status, last_success=stored.last_booked or newest_booking)
        rows.append(row)
        if row != stored:
            changed.append(as_stored(row))
    upsert(connection, days, changed)
    return rows
