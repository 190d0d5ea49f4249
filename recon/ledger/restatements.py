"""The changes that runs have made to the figures of final days."""

from collections.abc import Collection
from datetime import date

import sqlalchemy as sa

from recon.ledger.records import all_records
from recon.ledger.rows import FIRST_DAY, LAST_DAY, OWNER, span_of
from recon.ledger.tables import restatements
from recon.model.day import Restatement

_WITHIN = restatements.c.interface_id == OWNER, restatements.c.day.between(FIRST_DAY, LAST_DAY)
_OF_DAYS = sa.select(restatements).where(*_WITHIN).order_by(restatements.c.day, restatements.c.id)
_DAYS = sa.select(restatements.c.day).distinct().where(*_WITHIN)


def made_since(connection: sa.Connection, interface_ids: Collection[str], since: int) -> list[Restatement]:
    """In the order in which they were made."""
    chosen = restatements.c.interface_id.in_(interface_ids), restatements.c.clock > since
    return all_records(connection, Restatement, sa.select(restatements).where(*chosen).order_by(restatements.c.id))


def of_days(connection: sa.Connection, interface_id: str, first: date, last: date) -> list[Restatement]:
    return all_records(connection, Restatement, _OF_DAYS, **span_of(interface_id, first, last))


def restated_days(connection: sa.Connection, interface_id: str, first: date, last: date) -> set[date]:
    return {date.fromisoformat(day) for day in connection.scalars(_DAYS, span_of(interface_id, first, last))}
