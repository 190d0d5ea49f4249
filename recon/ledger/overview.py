"""What the report asks of many daily rows at once."""

from collections.abc import Collection
from datetime import date

import sqlalchemy as sa

from recon.ledger.filters import within_days
from recon.ledger.records import from_json
from recon.ledger.tables import days
from recon.model.day import BookedAnyway
from recon.model.selection import Filter
from recon.model.vocabulary import DayStatus


def first_day(connection: sa.Connection, interface_ids: Collection[str]) -> date | None:
    first = connection.scalar(sa.select(sa.func.min(days.c.day)).where(days.c.interface_id.in_(interface_ids)))
    return date.fromisoformat(first) if first else None


def pending_keys(connection: sa.Connection, interface_id: str) -> int:
    query = sa.select(sa.func.sum(days.c.pending)).where(days.c.interface_id == interface_id)
    return int(connection.scalar(query) or 0)


def incomplete_days(connection: sa.Connection, interface_id: str, wanted: Filter) -> int:
    incomplete = days.c.interface_id == interface_id, days.c.status == DayStatus.INCOMPLETE.value
    return connection.scalar(sa.select(sa.func.count()).where(*incomplete, *within_days(days.c.day, wanted))) or 0


def has_stale_days(connection: sa.Connection, interface_id: str, wanted: Filter) -> bool:
    stale = sa.exists().where(days.c.interface_id == interface_id, days.c.stale, *within_days(days.c.day, wanted))
    return bool(connection.scalar(sa.select(stale)))


def booked_anyway(connection: sa.Connection, interface_id: str, first: date, last: date) -> list[list[BookedAnyway]]:
    """One list for each day that has any."""
    within = days.c.interface_id == interface_id, days.c.day.between(str(first), str(last))
    query = sa.select(days.c.detail["booked_anyway"]).where(*within).order_by(days.c.day)
    return [[from_json(BookedAnyway, each) for each in day] for day in connection.scalars(query) if day]
