"""What the report asks of many daily rows at once."""

from collections.abc import Collection
from datetime import date

import sqlalchemy as sa

from recon.ledger.records import from_json
from recon.ledger.rows import FIRST_DAY, LAST_DAY, OWNER, span_of
from recon.ledger.tables import days
from recon.model.day import BookedAnyway
from recon.model.selection import Filter
from recon.model.vocabulary import DayStatus

_WITHIN = days.c.interface_id == OWNER, days.c.day.between(FIRST_DAY, LAST_DAY)
_PENDING = sa.select(sa.func.sum(days.c.pending)).where(days.c.interface_id == OWNER)
_INCOMPLETE = sa.select(sa.func.count()).where(*_WITHIN, days.c.status == DayStatus.INCOMPLETE.value)
_HAS_STALE = sa.select(sa.exists().where(*_WITHIN, days.c.stale))
_BOOKED_ANYWAY = sa.select(days.c.detail["booked_anyway"]).where(*_WITHIN).order_by(days.c.day)


def first_day(connection: sa.Connection, interface_ids: Collection[str]) -> date | None:
    first = connection.scalar(sa.select(sa.func.min(days.c.day)).where(days.c.interface_id.in_(interface_ids)))
    return date.fromisoformat(first) if first else None


def pending_keys(connection: sa.Connection, interface_id: str) -> int:
    return int(connection.scalar(_PENDING, {"owner": interface_id}) or 0)


def incomplete_days(connection: sa.Connection, interface_id: str, wanted: Filter) -> int:
    return connection.scalar(_INCOMPLETE, span_of(interface_id, wanted.first_day, wanted.last_day)) or 0


def has_stale_days(connection: sa.Connection, interface_id: str, wanted: Filter) -> bool:
    return bool(connection.scalar(_HAS_STALE, span_of(interface_id, wanted.first_day, wanted.last_day)))


def booked_anyway(connection: sa.Connection, interface_id: str, first: date, last: date) -> list[list[BookedAnyway]]:
    """One list for each day that has any."""
    stored = connection.scalars(_BOOKED_ANYWAY, span_of(interface_id, first, last))
    return [[from_json(BookedAnyway, each) for each in day] for day in stored if day]
