"""The daily rows, their restatements, and the days of flows."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from datetime import date
from typing import Any

import sqlalchemy as sa

from recon.ledger.findings import IS_ABOUT_SOURCE, IS_EXISTING, troubled_days
from recon.ledger.rows import (
    FIRST_DAY,
    LAST_DAY,
    OWNER,
    Query,
    all_records,
    as_stored,
    from_json,
    on_days,
    span_of,
    upsert,
)
from recon.ledger.tables import days, findings, flow_days, restatements
from recon.model.day import BookedAnyway, DayDetail, DayRow, FlowDay, PendingKey, Restatement, status_of
from recon.model.finding import Finding
from recon.model.run import Filter, Moment
from recon.model.vocabulary import DayStatus, FindingState, Kind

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
    troubled = troubled_days(connection, interface_id)
    rows, changed, newest_booking = [], [], None
    for stored in rows_of(connection, interface_id):
        row, day = stored, stored.day
        newest_booking = stored.newest_booking or newest_booking
        if first <= day <= last:
            status = status_of(stored, day in troubled.open, day in troubled.closed, day in troubled.open_about_sources)
            row = replace(stored, status=status, last_success=stored.last_booked or newest_booking)
        rows.append(row)
        if row != stored:
            changed.append(as_stored(row))
    upsert(connection, days, changed)
    return rows


# What the report asks of many daily rows at once.

_PENDING = sa.select(sa.func.sum(days.c.pending)).where(days.c.interface_id == OWNER)
_INCOMPLETE = sa.select(sa.func.count()).where(*_WITHIN, days.c.status == DayStatus.INCOMPLETE.value)
_HAS_STALE = sa.select(sa.exists().where(*_WITHIN, days.c.stale))
_BOOKED_ANYWAY = sa.select(days.c.detail["booked_anyway"]).where(*_WITHIN).order_by(days.c.day)


def first_day(connection: sa.Connection, interface_ids: Collection[str]) -> date | None:
    first = connection.scalar(sa.select(sa.func.min(days.c.day)).where(days.c.interface_id.in_(interface_ids)))
    return date.fromisoformat(first) if first else None


def pending_keys(connection: sa.Connection, interface_id: str) -> int:
    return int(connection.scalar(_PENDING, {"owner": interface_id}) or 0)


def oldest_pending(connection: sa.Connection, interface_id: str) -> list[PendingKey]:
    details = _details(connection, _DETAILS.where(days.c.pending > 0), interface_id, date.min, date.max)
    return sorted((each for own in details.values() for each in own.pending), key=lambda each: each.first_at or 0)


def incomplete_days(connection: sa.Connection, interface_id: str, wanted: Filter) -> int:
    return connection.scalar(_INCOMPLETE, span_of(interface_id, wanted.first_day, wanted.last_day)) or 0


def has_stale_days(connection: sa.Connection, interface_id: str, wanted: Filter) -> bool:
    return bool(connection.scalar(_HAS_STALE, span_of(interface_id, wanted.first_day, wanted.last_day)))


def booked_anyway(connection: sa.Connection, interface_id: str, first: date, last: date) -> list[list[BookedAnyway]]:
    """One list for each day that has any."""
    stored = connection.scalars(_BOOKED_ANYWAY, span_of(interface_id, first, last))
    return [[from_json(BookedAnyway, each) for each in day] for day in stored if day]


# The changes that runs have made to the figures of final days.

_RESTATED_WITHIN = restatements.c.interface_id == OWNER, restatements.c.day.between(FIRST_DAY, LAST_DAY)
_OF_DAYS = sa.select(restatements).where(*_RESTATED_WITHIN).order_by(restatements.c.day, restatements.c.id)
_DAYS = sa.select(restatements.c.day).distinct().where(*_RESTATED_WITHIN)


def restatements_since(connection: sa.Connection, interface_ids: Collection[str], since: int) -> list[Restatement]:
    """In the order in which they were made."""
    chosen = restatements.c.interface_id.in_(interface_ids), restatements.c.clock > since
    return all_records(connection, Restatement, sa.select(restatements).where(*chosen).order_by(restatements.c.id))


def restatements_of(connection: sa.Connection, interface_id: str, first: date, last: date) -> list[Restatement]:
    return all_records(connection, Restatement, _OF_DAYS, **span_of(interface_id, first, last))


def restated_days(connection: sa.Connection, interface_id: str, first: date, last: date) -> set[date]:
    return {date.fromisoformat(day) for day in connection.scalars(_DAYS, span_of(interface_id, first, last))}


# The days of flows, and what flows add to findings and daily rows.

_IS_STUCK = findings.c.kind == Kind.STUCK.value


def flow_days_of(
    connection: sa.Connection, flow_id: str, first: date = date.min, last: date = date.max
) -> list[FlowDay]:
    chosen = flow_days.c.flow_id == flow_id, flow_days.c.day.between(first.isoformat(), last.isoformat())
    return all_records(connection, FlowDay, sa.select(flow_days).where(*chosen).order_by(flow_days.c.day))


def save_flow_days(connection: sa.Connection, rows: Iterable[FlowDay]) -> None:
    upsert(connection, flow_days, [as_stored(row) for row in rows])


def keep_only_flows(connection: sa.Connection, flow_ids: Collection[str]) -> None:
    """The days of any other flow would fall behind its interfaces."""
    connection.execute(flow_days.delete().where(flow_days.c.flow_id.not_in(flow_ids)))


def stuck_findings(connection: sa.Connection, interface_id: str, chosen: Collection[date]) -> list[Finding]:
    """The open and the closed ones of these days. Less those whose events are pruned."""
    own = findings.c.interface_id == interface_id, IS_EXISTING, _IS_STUCK, ~findings.c.pruned
    return all_records(connection, Finding, sa.select(findings).where(*own, on_days(findings.c.day, chosen)))


def days_with_open_stuck(connection: sa.Connection, interface_id: str) -> set[date]:
    own = findings.c.interface_id == interface_id, findings.c.state == FindingState.OPEN.value, _IS_STUCK
    return set(map(date.fromisoformat, connection.scalars(sa.select(findings.c.day).distinct().where(*own))))


def key_findings(connection: sa.Connection, interface_id: str, chosen: Collection[date]) -> list[Finding]:
    own = findings.c.interface_id == interface_id, ~IS_ABOUT_SOURCE, on_days(findings.c.day, chosen)
    return all_records(connection, Finding, sa.select(findings).where(*own))


def set_origins(connection: sa.Connection, origins: Mapping[str, str | None]) -> None:
    """By the id of the finding."""
    if origins:
        update = findings.update().where(findings.c.id == sa.bindparam("which")).values(origin=sa.bindparam("key_"))
        connection.execute(update, [{"which": id_, "key_": origin} for id_, origin in origins.items()])


def count_findings(
    connection: sa.Connection, interface_id: str, kind: Kind, final: Collection[date], moment: Moment
) -> None:
    """Brings the daily count of a kind that is no verdict up to date.

    The days in `final` keep their old figures as a restatement.
    """
    query = sa.select(findings.c.day, sa.func.count()).where(
        findings.c.interface_id == interface_id, IS_EXISTING, findings.c.kind == kind.value
    )
    counts = {date.fromisoformat(day): count for day, count in connection.execute(query.group_by(findings.c.day))}
    for row in rows_of(connection, interface_id):
        count: dict[str, Any] = {kind.value: counts.get(row.day, 0)}
        new = replace(row, **count)
        if new != row:
            upsert(connection, days, [as_stored(new)])
        if new != row and row.day in final:
            when = {"run": moment.run or 0, "clock": moment.clock}
            restated = Restatement(interface_id=interface_id, day=row.day, was=row.figures, now=new.figures, **when)
            connection.execute(restatements.insert(), [as_stored(restated)])
