"""The daily rows: their figures, their status, and what they were before."""

from collections import Counter
from collections.abc import Iterable
from datetime import date
from decimal import Decimal, localcontext
from typing import Any

import sqlalchemy as sa

from recon.ledger.findings import CLOSED, OPEN, STANDING
from recon.ledger.records import all_records, from_json
from recon.ledger.rows import fetch, upsert
from recon.ledger.tables import days, findings, interfaces
from recon.model.clock import days_between
from recon.model.day import DayDetail, DayRow
from recon.model.values import EXACT, decimal_text
from recon.model.vocabulary import COUNTED_VERDICTS, MIXED, DayStatus, Kind, Row

COUNTS = ("sent", "booked", "difference", "attempts")
VALUES = ("sent_value", "booked_value", "value_difference")
FIGURES = (*COUNTS, *VALUES, "currency", *COUNTED_VERDICTS)

_PLAIN = [column for column in days.c if column.name not in ("detail", "pruned")]


def stored_days(connection: sa.Connection, interface_id: str) -> dict[date, Row]:
    rows = fetch(connection, sa.select(*_PLAIN).where(days.c.interface_id == interface_id).order_by(days.c.day))
    return {date.fromisoformat(row["day"]): row for row in rows}


def total_of(values: Iterable[Any]) -> Decimal:
    with localcontext(EXACT):
        return sum((Decimal(value) for value in values if value is not None), Decimal(0))


def figures(totals: list[Row], sent_valued: bool, booked_valued: bool) -> Row:
    """Sums rows of sql/totals.sql."""
    row: Row = {name: sum(total[name] for total in totals) for name in ("sent", "booked", "attempts")}
    row["difference"] = row["sent"] - row["booked"]
    sent = total_of(total["sent_value"] for total in totals) if sent_valued else None
    booked = total_of(total["booked_value"] for total in totals) if booked_valued else None
    difference = None if sent is None or booked is None else EXACT.subtract(sent, booked)
    row |= zip(VALUES, map(decimal_text, (sent, booked, difference)), strict=True)
    currencies = {total[side] for total in totals for side in ("sent_currency", "booked_currency")} - {None}
    row["currency"] = MIXED if len(currencies) > 1 else next(iter(currencies), None)
    for verdict in COUNTED_VERDICTS:
        row[verdict] = sum(total["keys"] for total in totals if total["verdict"] == verdict)
    return row


def split_by_currency(totals: list[Row]) -> dict[str | None, list[Row]]:
    """A key that was sent in one currency and booked in another counts its two sides apart."""
    known = {total[side] for total in totals for side in ("sent_currency", "booked_currency")} - {None}
    only = next(iter(known)) if len(known) == 1 else None
    groups: dict[str | None, list[Row]] = {}
    for total in totals:
        sent = total["sent_currency"] or total["booked_currency"] or only
        booked = total["booked_currency"] or sent
        if sent == booked:
            groups.setdefault(sent, []).append(total)
            continue
        no_booking = {"booked": 0, "booked_value": None, "booked_currency": None, "last_booked": None}
        no_message = {"keys": 0, "sent": 0, "attempts": 0, "sent_value": None, "sent_currency": None}
        groups.setdefault(sent, []).append(total | no_booking)
        groups.setdefault(booked, []).append(total | no_message)
    return dict(sorted(groups.items(), key=lambda group: group[0] or ""))


def split_by_type(totals: list[Row]) -> dict[str | None, list[Row]]:
    kinds = sorted({total["type"] for total in totals}, key=lambda kind: kind or "")
    groups: dict[str | None, list[Row]] = {kind: [] for kind in kinds}
    for total in totals:
        groups[total["type"]].append(total)
    return groups


def status_of(row: Row, open_findings: int, closed_findings: int, unreadable: bool) -> DayStatus:
    if row["blind"] or row["held"] or unreadable:
        return DayStatus.INCOMPLETE
    if open_findings:
        totals_agree = not row["difference"] and not Decimal(row["value_difference"] or 0)
        return DayStatus.OFFSETTING if totals_agree else DayStatus.DIFFERENCE
    if row["pending"]:
        return DayStatus.PENDING
    if closed_findings:
        return DayStatus.EXPLAINED
    return DayStatus.OK if row["sent"] or row["booked"] else DayStatus.IDLE


def refresh(connection: sa.Connection, interface_id: str, covered: tuple[date, date] = (date.min, date.max)) -> None:
    """Sets what follows from other days and from the findings: `last_success` and `status`."""
    rows = stored_days(connection, interface_id)
    counts = findings_per_day(connection, interface_id)
    changed, newest = [], None
    for day, row in rows.items():
        newest = row["newest_booking"] or newest
        text = row["day"]
        status = status_of(row, counts[text, OPEN], counts[text, CLOSED], bool(counts[text, Kind.UNREADABLE]))
        update = {"status": status.value, "last_success": row["last_booked"] or newest}
        if covered[0] <= day <= covered[1] and any(row[name] != value for name, value in update.items()):
            changed.append({"interface_id": interface_id, "day": text} | update)
    upsert(connection, days, changed)
    last = {
        name: max((row[column] for row in rows.values() if row[column]), default=None)
        for name, column in (("last_sent", "newest_attempt"), ("last_booked", "newest_booking"))
    }
    connection.execute(interfaces.update().where(interfaces.c.id == interface_id).values(last))


def findings_per_day(connection: sa.Connection, interface_id: str) -> Counter[tuple[str, str]]:
    """By day and state, with open unreadable lines apart. A line without a date counts on every day of its file."""
    own = findings.c.interface_id == interface_id, findings.c.state.in_(STANDING)
    counts: Counter[tuple[str, str]] = Counter()
    is_line = findings.c.kind == Kind.UNREADABLE.value
    groups = findings.c.state, findings.c.kind, findings.c.day
    for state, kind, day, count in connection.execute(
        sa.select(*groups, sa.func.count()).where(*own).group_by(*groups)
    ):
        counts[day, state] += count if kind != Kind.UNREADABLE else 0
    lines = sa.select(findings.c.first_day, findings.c.last_day, findings.c.state).distinct()
    for first, last, state in connection.execute(lines.where(*own, is_line)):
        for each in days_between(date.fromisoformat(first), date.fromisoformat(last)):
            counts[each.isoformat(), Kind.UNREADABLE if state == OPEN else state] += 1
    return counts


def rows_of(
    connection: sa.Connection, interface_id: str, first: date = date.min, last: date = date.max
) -> list[DayRow]:
    """In order of their days."""
    return all_records(
        connection, DayRow, sa.select(*_PLAIN).where(*_within(interface_id, first, last)).order_by(days.c.day)
    )


def details_of(connection: sa.Connection, interface_id: str, first: date, last: date) -> dict[date, DayDetail]:
    query = sa.select(days.c.day, days.c.detail).where(*_within(interface_id, first, last)).order_by(days.c.day)
    return {date.fromisoformat(day): from_json(DayDetail, detail) for day, detail in connection.execute(query)}


def _within(interface_id: str, first: date, last: date) -> tuple[sa.ColumnElement[bool], ...]:
    return days.c.interface_id == interface_id, days.c.day.between(first.isoformat(), last.isoformat())


def mark_all_stale(connection: sa.Connection, interface_id: str) -> None:
    """The next run judges every day again."""
    connection.execute(days.update().where(days.c.interface_id == interface_id).values(stale=True))
